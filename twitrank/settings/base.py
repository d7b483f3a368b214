from pathlib import Path
from zoneinfo import ZoneInfo

from twitrank.core.home import prepared_data_folder, stored_secret_key
from twitrank.settings import environment as env

HOME = prepared_data_folder()

SECRET_KEY = env.text("TWITRANK_SECRET_KEY") or stored_secret_key(HOME)
DEBUG = env.switch("TWITRANK_DEBUG")
DEMO = env.switch("TWITRANK_DEMO")
PUBLIC = env.switch("TWITRANK_PUBLIC")
ALLOW_PRIVATE_ADDRESSES = env.switch("TWITRANK_ALLOW_PRIVATE_ADDRESSES")
FETCH_PICTURES = env.switch("TWITRANK_FETCH_PICTURES", "1") and not DEMO
PICTURE_CACHE_MB = int(env.number("TWITRANK_PICTURE_CACHE_MB", "500", 10, 100_000))

# Starter coefficients for the ranker: empty for those that ship, "none", or a file.
STARTER = env.text("TWITRANK_STARTER")
ENCODER = env.text("TWITRANK_ENCODER", "Xenova/all-MiniLM-L6-v2")

INSTALLED_APPS = [
    "ranking.front",
    "ranking.beats",
    "ranking.evaluation",
    "ranking.search",
    "ranking.news",
    "ranking.relevance",
    "ranking.inbox",
    "ranking.registry",
    "judging.imports",
    "judging.exchange",
    "judging.desk",
    "judging.sources",
    "judging.queries",
    "judging.feeds",
    "judging.projects",
    "twitrank.ops",
    "twitrank.posts",
    "twitrank.jobs",
    "twitrank.people",
    "twitrank.core",
    "axes",
    "django_htmx",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# Each under its own name. The site's language is for commands, for work that nobody started, and for browsers that
# ask for neither.
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]
LANGUAGE_CODE = env.one_of("TWITRANK_LANGUAGE", "en", dict(LANGUAGES))
LOCALE_PATHS = [Path(__file__).resolve().parent.parent / "locale"]
USE_TZ = True
TIME_ZONE = env.parsed("TWITRANK_TIME_ZONE", "UTC", ZoneInfo, "the name of a time zone, such as Asia/Shanghai").key

_LOG_LEVEL = env.one_of("TWITRANK_LOG_LEVEL", "WARNING", ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"))
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"()": "twitrank.core.logs.SecretlessFormatter", "format": "%(asctime)s %(levelname)s %(message)s"}
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": _LOG_LEVEL},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        # At DEBUG these print tokens and whole requests.
        **{name: {"level": "WARNING"} for name in ("tweepy", "oauthlib", "requests_oauthlib", "urllib3", "websockets")},
        "axes": {"level": "ERROR"},  # its warnings quote the name typed, which is sometimes a password
        "waitress.queue": {"level": "ERROR"},
    },
}
