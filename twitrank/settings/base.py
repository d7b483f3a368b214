import environ

from twitrank.home import data_folder, stored_secret_key

env = environ.Env()

HOME = data_folder()
HOME.mkdir(parents=True, exist_ok=True, mode=0o700)

SECRET_KEY = env.str("TWITRANK_SECRET_KEY", "") or stored_secret_key(HOME)
DEBUG = env.bool("TWITRANK_DEBUG", False)
DEMO = env.bool("TWITRANK_DEMO", False)
PUBLIC = env.bool("TWITRANK_PUBLIC", False)
ALLOW_PRIVATE_ADDRESSES = env.bool("TWITRANK_ALLOW_PRIVATE_ADDRESSES", False)

# Starter coefficients for the ranker: empty for those that ship, "none", or a file.
STARTER = env.str("TWITRANK_STARTER", "")
ENCODER = env.str("TWITRANK_ENCODER", "Xenova/all-MiniLM-L6-v2")

INSTALLED_APPS = [
    "ranking.front",
    "ranking.news",
    "ranking.relevance",
    "ranking.registry",
    "judging.sources",
    "judging.desk",
    "judging.queries",
    "twitrank.posts",
    "twitrank.jobs",
    "twitrank.people",
    "axes",
    "django_htmx",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]

# Functions that the schedule runs in a thread each, until the event that they are given is set.
STREAMS = ["judging.sources.stream.run"]

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
USE_I18N = False
USE_TZ = True
TIME_ZONE = env.str("TWITRANK_TIME_ZONE", "UTC")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"()": "twitrank.logs.SecretlessFormatter", "format": "%(asctime)s %(levelname)s %(message)s"}
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": env.str("TWITRANK_LOG_LEVEL", "WARNING").upper()},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        # At DEBUG these print tokens and whole requests.
        **{name: {"level": "WARNING"} for name in ("tweepy", "oauthlib", "requests_oauthlib", "urllib3", "websockets")},
        "axes": {"level": "ERROR"},  # its warnings quote the name typed, which is sometimes a password
        "waitress.queue": {"level": "ERROR"},
    },
}
