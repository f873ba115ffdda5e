"""Django itself. `runserver` serves this directly; in production runtime.gateway wraps it, for long polls."""

import os

from django.core.wsgi import get_wsgi_application

from common.database import timeouts

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

timeouts.use(timeouts.WEB)
application = get_wsgi_application()
