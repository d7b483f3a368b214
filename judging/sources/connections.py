"""The platforms' clients, and what a platform's answer means for all the work that waits on it."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Min
from django.utils import timezone
from django.views.decorators.debug import sensitive_variables

from judging.sources import tasks
from judging.sources.budget import budget_of, next_month
from judging.sources.logins import Login, TrialLogin, address_of, has_keys, read_login, replace_login, server_of
from judging.sources.models import Connection, Fetch, Recheck
from twitrank.core.backoff import Backoff
from twitrank.core.encryption import Undecryptable
from twitrank.core.http import guarded_session
from twitrank.core.translation import gettext
from twitrank.jobs.queue import RunAgain, enqueue
from twitrank.platforms.client import Access, Client, PostStream, Subscription
from twitrank.platforms.errors import BadKey, NeedsAdmin, NoCredit, Outage, OverBudget, PlatformError, RateLimited
from twitrank.platforms.registry import APIS, PLATFORMS, STREAM_APIS

_BACKOFF = Backoff(first=timedelta(seconds=30), longest=timedelta(minutes=30))
_NOT_HELD_UP = {"needs_admin": False, "paused_until": None, "outages": 0}


def why_unusable(platform: str, *, spending: bool = True) -> str:
    """What an admin must do before this platform can be asked for anything; empty if nothing."""
    api, label = APIS[platform], PLATFORMS[platform]
    if not address_of(api.url):
        return gettext("{label} is switched off: TWITRANK_{setting} is empty.", label=label, setting=api.url.setting)
    try:
        keys = read_login(platform).keys
    except Undecryptable as error:
        return gettext("The key for {label} cannot be read. {error}", label=label, error=error)
    missing = [field for field in api.key_fields if field.required and not keys.get(field.name)]
    if missing and api.keys_needed_for == "everything":
        return gettext("{label} needs a key.", label=label)
    if spending and (budget := budget_of(platform)) and not budget.left():
        return budget.shortfall()
    return ""


def can_search(platform: str) -> bool:
    return APIS[platform].keys_needed_for == "nothing" or has_keys(platform)


def has_stream(platform: str) -> bool:
    api = APIS[platform]
    return bool(api.stream and address_of(api.stream.url) and address_of(api.url))


@sensitive_variables()
@transaction.atomic
def save_keys(platform: str, keys: dict[str, str], server: str = "") -> None:
    """Server and keys are replaced together, so that an old key is never sent to a new server."""
    replace_login(platform, keys, server)
    Connection.change(platform, server=server, works=None, status="", status_at=None, **_NOT_HELD_UP)


@sensitive_variables()
def why_keep_old_keys(platform: str, keys: dict[str, str], server: str) -> str:
    """What is wrong with new keys or a new server, if the old ones may still work; empty if nothing."""
    api, old = APIS[platform], Connection.of(platform)
    if old.needs_admin or not (has_keys(platform) or old.server) or why_unusable(platform, spending=False):
        return ""
    given = {name: value for name, value in keys.items() if value}
    try:
        with _open_client(TrialLogin(platform, server or address_of(api.login_url or api.url), given)) as client:
            client.check()
    except (NoCredit, RateLimited):
        pass  # the platform knew the key
    except PlatformError as error:
        return str(error)
    return ""


def check_connection(platform: str) -> Connection:
    """The test button. It costs nothing, and lets held-up work go on if all is well."""
    try:
        with client_of(platform) as client:
            status = client.check()
        if has_stream(platform):
            with open_stream(platform):
                status += gettext(" Its stream answers too.")
    except PlatformError as error:
        Connection.change(platform, works=False, status=str(error), status_at=timezone.now())
    else:
        Connection.change(platform, works=True, status=status, status_at=timezone.now(), **_NOT_HELD_UP)
        Fetch.objects.filter(platform=platform, failed=True).exclude(due_at=None).update(due_at=timezone.now())
        wake(platform)
    return Connection.of(platform)


def try_again(platform: str) -> None:
    """An admin has asked for work, and may have mended what held it up."""
    Connection.objects.filter(pk=platform, works=False).update(works=None, status="", status_at=None, **_NOT_HELD_UP)


def next_work(platform: str) -> datetime | None:
    fetches = Fetch.objects.filter(platform=platform).exclude(kind=Fetch.Kind.STREAM)
    rechecks = Recheck.objects.filter(platform=platform)
    waiting = [rows.aggregate(first=Min("due_at"))["first"] for rows in (fetches, rechecks)]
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
        title=gettext("Fetch from {platforms}", platforms=PLATFORMS[platform]),
        key=job_key(platform),
        at=max(at, connection.paused_until or at, timezone.now()),
        arguments={"platform": platform},
    )


@contextmanager
def connected(platform: str) -> Iterator[Client]:
    """A client for a job. A limit or an outage reschedules the job, and holds back the platform's other jobs too."""
    connection = Connection.of(platform)
    if connection.needs_admin:
        raise NeedsAdmin(connection.status)
    if connection.paused_until and connection.is_held_up:
        raise RunAgain(connection.paused_until, connection.status)
    now = timezone.now()
    try:
        with client_of(platform) as client:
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
        Connection.change(platform, works=True, status="", status_at=now, **_NOT_HELD_UP)


def keyless_client(platform: str) -> AbstractContextManager[Client]:
    """For the stream, which goes on whatever becomes of the login."""
    return _open_client(Login(platform, server_of(platform), keys={}))


def open_stream(
    platform: str, cursor: int | None = None, accounts: Sequence[str] = ()
) -> AbstractContextManager[PostStream]:
    api = STREAM_APIS[platform]
    return api.open(Subscription(address_of(api.url), cursor, accounts, settings.ALLOW_PRIVATE_ADDRESSES))


def _pause(platform: str, cause: PlatformError, until: datetime, **fields: object) -> RunAgain:
    Connection.change(platform, status=str(cause), status_at=timezone.now(), paused_until=until, **fields)
    return RunAgain(until, str(cause))


def client_of(platform: str) -> AbstractContextManager[Client]:
    if reason := why_unusable(platform, spending=False):
        raise BadKey(reason)
    return _open_client(read_login(platform))


@contextmanager
def _open_client(login: Login) -> Iterator[Client]:
    api = APIS[login.platform]
    with guarded_session(allow_private=settings.ALLOW_PRIVATE_ADDRESSES) as session:
        access = Access(
            session,
            url=address_of(api.url) if api.login_url else login.server,
            login_url=login.server,
            keys=login.keys | login.tokens(),
            keep_tokens=login.keep_tokens,
            budget=budget_of(login.platform),
        )
        yield api.client(access)
