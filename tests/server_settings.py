"""For the server that most slow tests share, where hundreds of people sign up and real hashes would take minutes.

Every other server that a test starts has the real settings.
"""

from config.settings import *  # noqa: F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
