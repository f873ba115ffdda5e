from runtime.environment import WEB_THREADS

from .wsgi import application as django_application

# isort: split
from runtime.gateway import Gateway  # after Django is set up

application = Gateway(django_application, WEB_THREADS)
