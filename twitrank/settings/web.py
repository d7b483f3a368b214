"""Pages, sign-in and the headers that guard them."""

from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

from csp.constants import NONE, SELF

from twitrank.core.home import last_base_url
from twitrank.ops.server.options import checked_base_url
from twitrank.settings import environment as env
from twitrank.settings.base import DEBUG, HOME

# The wheel carries templates/ and static/ inside the package; a checkout has them beside it.
_package = Path(__file__).resolve().parent.parent
_assets = _package if (_package / "templates").is_dir() else _package.parent

BASE_URL = checked_base_url(env.text("TWITRANK_BASE_URL") or last_base_url(HOME) or "http://127.0.0.1:8000")
_base = urlsplit(BASE_URL)
_host = _base.hostname or ""
HTTPS = _base.scheme == "https"
TRUSTED_PROXY = env.text("TWITRANK_TRUSTED_PROXY")

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", f"[{_host}]" if ":" in _host else _host]
CSRF_TRUSTED_ORIGINS = [f"{_base.scheme}://{_base.netloc}"]
CSRF_FAILURE_VIEW = "twitrank.ops.views.error_pages.stale_form"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = HTTPS
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = HTTPS
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if HTTPS else 0
if not HTTPS:
    SECURE_CROSS_ORIGIN_OPENER_POLICY = None  # browsers ignore it without HTTPS, and complain

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [NONE],
        **{name: [SELF] for name in ("script-src", "style-src", "img-src", "connect-src", "form-action")},
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
    }
}

ROOT_URLCONF = "twitrank.urls"
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "twitrank.people.preferences.PreferencesMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "twitrank.ops.views.error_pages.PlainCauseMiddleware",
    "axes.middleware.AxesMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "ranking.front.menu.site",
            ],
            "builtins": ["django.templatetags.i18n", "twitrank.core.filters", "twitrank.posts.filters"],
        },
    }
]
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000  # the desk's list and bulk suggestions send a field or more a row
DATA_UPLOAD_MAX_NUMBER_FILES = 2_000  # a crawler's folder has a file an account

STATIC_URL = "/static/"
STATICFILES_DIRS = [_assets / "static"]
WHITENOISE_USE_FINDERS = True  # so that there is no collectstatic step
WHITENOISE_AUTOREFRESH = DEBUG
WHITENOISE_MAX_AGE = 0 if DEBUG else 600

AUTH_USER_MODEL = "people.User"
SESSION_ENGINE = "twitrank.people.session_store"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "twitrank.people.passwords.RevokeOnChange"},
]
LOGIN_URL = "/login/"
LOGIN_REDIRECT_URL = "/"
LOGOUT_REDIRECT_URL = "/login/"

# Counted by name and address together: an office shares one address, and a stranger must not lock an editor out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "twitrank.people.lockout.attempted_name"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_TEMPLATE = "people/locked_out.html"
AXES_DISABLE_ACCESS_LOG = True
