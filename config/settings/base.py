from cardhall.bots.runners.processes import CORES
from cardhall.rules.folders import all_folders
from runtime import roles
from runtime.environment import percent, read, switch

DEBUG = read("CARDHALL_DEBUG", False, switch)

HOSTING = read("CARDHALL_HOSTING", True, switch)
HOSTED_THREADS, SPARE_THREADS = roles.HOSTED_THREADS, roles.SPARE_THREADS
read("CARDHALL_CACHE", "", str)  # the library reads it; this makes it a known name

# The CPU time that ladder matches may take, in cores.
LADDER_CORES = CORES * read("CARDHALL_LADDER_CPU", 75, percent) / 100

OUR_APPS = [
    "config",
    "runtime",
    "website",
    "workflows",
    "tournaments",
    "ratings",
    "hosting",
    "games",
    "players",
    "common",
]
INSTALLED_APPS = [
    *OUR_APPS,
    "unfold",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "whitenoise.runserver_nostatic",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "axes",
    "corsheaders",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

# The only ways in which an app calls code above it: its part in work that spans apps, and who moves for a seat.
WORKFLOWS = {
    "players": "workflows.accounts",
    "moderation": "workflows.moderation",
    "games": "workflows.matches",
    "hosting": "workflows.uploads",
}
SEAT_DRIVERS = {
    "webhook": "games.drivers.webhook.WebhookDriver",
    "house": "games.drivers.house.HouseDriver",
    "hosted": "hosting.driver.HostedDriver",
}

MIDDLEWARE = [
    "runtime.middleware.RequestLogMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "runtime.keyed_moves.KeyedMoveMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "common.pages.security.ContentSecurityPolicy",
    "common.middleware.NormalizeRequestMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "config.urls"
APPEND_SLASH = False  # our addresses have none, and the API never redirects
WSGI_APPLICATION = "config.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": list(all_folders("templates").values()),  # each game keeps its own
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "players.context_processors.features",
            ],
            # Most pages use these, so none has to load them.
            "builtins": [
                "django.templatetags.static",
                "common.templatetags.figures",
                "common.templatetags.idempotency",
                "players.templatetags.names",
                "games.templatetags.matches",
            ],
        },
    }
]

# Served from where they are installed, so that there is no collectstatic step and nothing to write.
STATIC_URL = "/static/"
STATICFILES_DIRS = [(f"games/{package}", folder) for package, folder in all_folders("static").items()]
WHITENOISE_USE_FINDERS = True

TIME_ZONE = "UTC"
USE_I18N = False
