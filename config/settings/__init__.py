"""Settings come from the environment; docs/settings.md lists them."""

from .accounts import *  # noqa: F403
from .admin import *  # noqa: F403
from .api import *  # noqa: F403
from .base import *  # noqa: F403
from .logs import *  # noqa: F403
from .security import *  # noqa: F403
from .storage import *  # noqa: F403
from .tasks import *  # noqa: F403
