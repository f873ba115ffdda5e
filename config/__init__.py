"""The project: settings, URLs, the ASGI and Celery apps, and the launcher behind `cardhall serve`."""
