"""The database and the job queues."""

from typing import Any

from django.core.exceptions import ImproperlyConfigured

from twitrank.settings.base import HOME, INSTALLED_APPS, env

_SQLITE = {
    # A deferred transaction that later wants to write fails at once if another got there first.
    "transaction_mode": "IMMEDIATE",
    "timeout": 30,
    # FULL, because a grade that was acknowledged must outlive a power cut.
    "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA journal_size_limit=67108864",
}
_POSTGRESQL = {"connect_timeout": 5}

_database: dict[str, Any] = {"ENGINE": "twitrank.sqlite", "NAME": str(HOME / "twitrank.sqlite3")}
if env.str("DATABASE_URL", ""):
    _database = env.db_url("DATABASE_URL")
if "sqlite" in _database.get("ENGINE", ""):
    _database |= {"ENGINE": "twitrank.sqlite", "OPTIONS": _SQLITE | _database.get("OPTIONS", {})}
elif "postgresql" in _database.get("ENGINE", ""):
    _database["OPTIONS"] = _POSTGRESQL | _database.get("OPTIONS", {})
else:
    raise ImproperlyConfigured("DATABASE_URL must start with postgres:// or sqlite://.")
DATABASES = {"default": _database | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}

# How long a worker may be silent before its job is given to another.
JOB_LEASE_SECONDS = env.int("TWITRANK_JOB_LEASE_SECONDS", 60)

REDIS_URL = env.str("REDIS_URL", "")
RQ_QUEUES = {name: {"URL": REDIS_URL} for name in ("quick", "slow")}
# A worker that forks for each job would load the models again every time.
RQ = {"WORKER_CLASS": "rq.worker.SimpleWorker"}
if REDIS_URL:
    INSTALLED_APPS.append("django_rq")
