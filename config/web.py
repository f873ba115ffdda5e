"""One web process: `python -m config.web`. For more load, run more of them."""

from runtime.web import main

if __name__ == "__main__":
    main()
