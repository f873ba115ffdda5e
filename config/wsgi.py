"""Django itself. `runserver` serves this directly; in production runtime.gateway wraps it, for long polls."""

from django.core.wsgi import get_wsgi_application

from common.database import timeouts

timeouts.use(timeouts.WEB)
application = get_wsgi_application()
