"""Keys, clients, and what a platform's answer means for all the work that waits on it."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import transaction
from django.db.models import Min
from django.utils import timezone
from django.views.decorators.debug import sensitive_variables

from judging.sources import tasks
from judging.sources.budget import MonthlyBudget, next_month, prices
from judging.sources.models import Connection, Fetch, Recheck, Secret
from twitrank.core.backoff import Backoff
from twitrank.core.encryption import Undecryptable, decrypt, encrypt
from twitrank.core.http import guarded_session
from twitrank.jobs.queue import RunAgain, enqueue
from twitrank.platforms.bluesky.client import Bluesky
from twitrank.platforms.client import Platform
from twitrank.platforms.errors import BadKey, NeedsAdmin, Outage, OverBudget, PlatformError, RateLimited
from twitrank.platforms.mastodon.client import Mastodon
from twitrank.platforms.records import PLATFORMS

if TYPE_CHECKING:
    from twitrank.platforms.bluesky.stream import Jetstream

_ADDRESS_SETTINGS = {"x": "X_API_URL", "bluesky": "BLUESKY_API_URL", "mastodon": "MASTODON_URL"}
_BACKOFF = Backoff(first=timedelta(seconds=30), longest=timedelta(minutes=30))
_CLEAR = {"needs_admin": False, "paused_until": None, "outages": 0}


def is_set_by_environment(platform: str) -> bool:
    return bool(settings.PLATFORM_KEYS.get(platform))


def has_keys(platform: str) -> bool:
    return is_set_by_environment(platform) or _saved(platform) is not None


def server_of(platform: str) -> str:
    return _server_for(platform, _saved(platform))


def why_unusable(platform: str, *, spending: bool = True) -> str:
    """What an admin must do before this platform can be asked for anything; empty if nothing."""
    if not getattr(settings, _ADDRESS_SETTINGS[platform]):
        return f"{PLATFORMS[platform]} is switched off: TWITRANK_{_ADDRESS_SETTINGS[platform]} is empty."
    try:
        keys, _ = _login(platform)
    except Undecryptable as error:
        return f"The key for {PLATFORMS[platform]} cannot be read. {error}"
    if platform == "x" and not keys.get("bearer_token"):
        return "X needs a key."
    if platform == "x" and spending and not MonthlyBudget().left():
        return MonthlyBudget().shortfall()
    return ""


@sensitive_variables()
@transaction.atomic
def save_keys(platform: str, keys: dict[str, str], server: str = "") -> None:
    """Server and keys are replaced together, so that an old key is never sent to a new server."""
    Secret.objects.filter(pk=platform).delete()
    if given := {name: value for name, value in keys.items() if value}:
        Secret.objects.create(platform=platform, keys=encrypt(given), server=server)
    Connection.change(platform, server=server, works=None, status="", status_at=None, **_CLEAR)


def check_connection(platform: str) -> Connection:
    """The test button. It costs nothing, and lets held-up work go on if all is well."""
    try:
        with _client(platform) as client:
            status = client.check()
        if platform == "bluesky" and has_stream():
            with bluesky_stream(None):
                status += " Its stream answers too."
    except PlatformError as error:
        Connection.change(platform, works=False, status=str(error), status_at=timezone.now())
    else:
        Connection.change(platform, works=True, status=status, status_at=timezone.now(), **_CLEAR)
        Fetch.objects.filter(platform=platform, failed=True).exclude(due_at=None).update(due_at=timezone.now())
        wake(platform)
    return Connection.of(platform)


def try_again(platform: str) -> None:
    """An admin has asked for work, and may have mended what held it up."""
    Connection.objects.filter(pk=platform, works=False).update(works=None, status="", status_at=None, **_CLEAR)


def next_work(platform: str) -> datetime | None:
    fetches = Fetch.objects.filter(platform=platform).exclude(kind=Fetch.Kind.STREAM)
    waiting = (
        rows.aggregate(first=Min("due_at"))["first"] for rows in (fetches, Recheck.objects.filter(platform=platform))
    )
    return min(filter(None, waiting), default=None)


def job_key(platform: str) -> str:
    return f"sources:{platform}"


def wake(platform: str) -> None:
    """One job a platform does all its fetching. Schedule it, if there is anything for it to do."""
    at, connection = next_work(platform), Connection.of(platform)
    if at is None or connection.needs_admin:
        return
    enqueue(
        tasks.fetch,
        title=f"Fetch from {PLATFORMS[platform]}",
        key=job_key(platform),
        at=max(at, connection.paused_until or at, timezone.now()),
        arguments={"platform": platform},
    )


@contextmanager
def connected(platform: str) -> Iterator[Platform]:
    """A client for a job. A limit or an outage reschedules the job, and holds back the platform's other jobs too."""
    connection = Connection.of(platform)
    if connection.needs_admin:
        raise NeedsAdmin(connection.status)
    if connection.paused_until and connection.is_held_up:
        raise RunAgain(connection.paused_until, connection.status)
    now = timezone.now()
    try:
        with _client(platform) as client:
            yield client
    except NeedsAdmin as error:
        Connection.change(platform, works=False, status=str(error), status_at=now, needs_admin=True)
        raise
    except RateLimited as error:
        raise _pause(platform, error, error.until, works=True) from None
    except OverBudget as error:
        raise _pause(platform, error, next_month(), works=False) from None
    except Outage as error:
        outages = Connection.of(platform).outages
        wait = _BACKOFF.pause(outages)
        raise _pause(platform, error, timezone.now() + wait, works=False, outages=outages + 1) from None
    if client.has_answered and (not connection.works or connection.paused_until):
        Connection.change(platform, works=True, status="", status_at=now, **_CLEAR)


@contextmanager
def public_bluesky() -> Iterator[Bluesky]:
    """For the stream, which goes on whatever becomes of the login."""
    with guarded_session(allow_private=settings.ALLOW_PRIVATE_ADDRESSES) as session:
        yield Bluesky(session, {}, url=settings.BLUESKY_API_URL, login_url="", keep_tokens=lambda tokens: None)


def bluesky_stream(cursor: int | None, accounts: tuple[str, ...] = ()) -> AbstractContextManager["Jetstream"]:
    from twitrank.platforms.bluesky.stream import open_stream

    private = settings.ALLOW_PRIVATE_ADDRESSES
    return open_stream(settings.BLUESKY_STREAM_URL, cursor=cursor, accounts=accounts, allow_private=private)


def has_stream() -> bool:
    return bool(settings.BLUESKY_STREAM_URL and settings.BLUESKY_API_URL)


def _pause(platform: str, cause: PlatformError, until: datetime, **fields: object) -> RunAgain:
    Connection.change(platform, status=str(cause), status_at=timezone.now(), paused_until=until, **fields)
    return RunAgain(until, str(cause))


def _saved(platform: str) -> Secret | None:
    return Secret.objects.filter(pk=platform).exclude(keys="").first()


def _login(platform: str) -> tuple[dict[str, str], str]:
    """The keys and their server, read together."""
    if is_set_by_environment(platform):
        return settings.PLATFORM_KEYS[platform], _server_for(platform, None)
    secret = _saved(platform)
    return decrypt(secret.keys) if secret else {}, _server_for(platform, secret)


def _server_for(platform: str, secret: Secret | None) -> str:
    """Keys from the environment never go to a server typed into a page."""
    default = {"x": settings.X_API_URL, "bluesky": settings.BLUESKY_LOGIN_URL, "mastodon": settings.MASTODON_URL}
    if is_set_by_environment(platform):
        return default[platform]
    return (secret or Connection.of(platform)).server or default[platform]


@contextmanager
def _client(platform: str) -> Iterator[Platform]:
    if reason := why_unusable(platform, spending=False):
        raise BadKey(reason)
    keys, server = _login(platform)
    with guarded_session(allow_private=settings.ALLOW_PRIVATE_ADDRESSES) as session:
        if platform == "x":
            from twitrank.platforms.x.client import X  # tweepy stays out of a web process that never tests X

            yield X(session, keys, url=server, prices=prices(), budget=MonthlyBudget())
        elif platform == "mastodon":
            yield Mastodon(session, keys, url=server)
        else:
            owner = hashlib.sha256(json.dumps([settings.SECRET_KEY, server, keys], sort_keys=True).encode()).hexdigest()
            tokens = Secret.objects.filter(pk=platform, tokens_for=owner).values_list("tokens", flat=True).first()

            def keep(new: dict[str, str]) -> None:
                Secret.objects.update_or_create(
                    platform=platform, defaults={"tokens": encrypt(new), "tokens_for": owner}
                )

            login = keys | (decrypt(tokens) if tokens else {})
            yield Bluesky(session, login, url=settings.BLUESKY_API_URL, login_url=server, keep_tokens=keep)
