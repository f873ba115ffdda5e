"""The real settings, with a throwaway data folder. DATABASE_URL and REDIS_URL choose what the suite runs on."""

import atexit
import os
import shutil
import tempfile

os.environ["CARDHALL_DATA"] = _data = tempfile.mkdtemp(prefix="cardhall-test-")
atexit.register(shutil.rmtree, _data, ignore_errors=True)

from config.settings import *  # noqa: E402, F403
from config.settings import DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True
# Tests in this process share nothing through Redis unless they ask to. Servers that tests start do use it.
REDIS_URL = ""
LADDER_CORES = 0

if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["TEST"] = {"NAME": os.path.join(_data, "test.sqlite3")}  # threads need a file
    DATABASES["default"]["OPTIONS"]["init_command"] = "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF"
