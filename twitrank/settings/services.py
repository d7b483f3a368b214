"""The database and the job queues."""

from typing import Any
from urllib.parse import urlsplit

import environ

from twitrank.settings import environment as env
from twitrank.settings.base import HOME, INSTALLED_APPS

_SQLITE = {
    # A deferred transaction that later wants to write fails at once if another got there first.
    "transaction_mode": "IMMEDIATE",
    "timeout": 30,
    # FULL, because a grade that was acknowledged must outlive a power cut.
    "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA journal_size_limit=67108864",
}
_POSTGRESQL = {"connect_timeout": 5}


def _database_at(url: str) -> dict[str, Any]:
    if url and not url.startswith(("postgres://", "postgresql://", "sqlite:///")):
        raise ValueError
    database: dict[str, Any] = environ.Env.db_url_config(url) if url else {"NAME": str(HOME / "twitrank.sqlite3")}
    if url.startswith("postgres"):
        return database | {"OPTIONS": _POSTGRESQL | database.get("OPTIONS", {})}
    if database["NAME"] == ":memory:":  # each process would have its own
        raise ValueError
    return database | {"ENGINE": "twitrank.core.sqlite", "OPTIONS": _SQLITE | database.get("OPTIONS", {})}


def _redis_at(url: str) -> str:
    if url and (not url.startswith(("redis://", "rediss://", "unix://")) or urlsplit(url).port == 0):
        raise ValueError
    return url


_database = env.parsed("DATABASE_URL", "", _database_at, "like postgres://user:password@host/name or sqlite:///file")
DATABASES = {"default": _database | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}

# How long a worker may be silent before its job is given to another.
JOB_LEASE_SECONDS = float(env.number("TWITRANK_JOB_LEASE_SECONDS", "60", 1, 86_400))

REDIS_URL = env.parsed("REDIS_URL", "", _redis_at, "like redis://host:6379/0")
RQ_QUEUES = {name: {"URL": REDIS_URL} for name in ("quick", "slow")}
RQ = {"WORKER_CLASS": "twitrank.jobs.rq_worker.Worker"}
if REDIS_URL:
    INSTALLED_APPS.append("django_rq")
