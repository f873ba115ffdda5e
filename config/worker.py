"""One Celery process: `python -m config.worker ROLE`."""

from runtime.worker import main

if __name__ == "__main__":
    main()
