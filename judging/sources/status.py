"""Each fetch's status, in words: what it is doing, or why it brought nothing."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from judging.sources.connections import job_key
from judging.sources.models import Connection, Fetch, StreamStatus
from twitrank.core.translation import gettext, pgettext
from twitrank.jobs.models import Job, JobState
from twitrank.platforms.keywords import Keywords
from twitrank.platforms.registry import APIS

_SILENT_AFTER = timedelta(minutes=1)


@dataclass(frozen=True)
class FetchStatus:
    fetch: Fetch
    label: str
    tone: str  # a badge's colour
    note: str


def statuses(fetches: Iterable[Fetch]) -> list[FetchStatus]:
    connections, streams = Connection.objects.in_bulk(), StreamStatus.objects.in_bulk()
    jobs = {job.key: job for job in Job.objects.active().filter(key__in=map(job_key, APIS)).defer("log")}
    return [
        _status(fetch, connections.get(fetch.platform), streams.get(fetch.platform), jobs.get(job_key(fetch.platform)))
        for fetch in fetches
    ]


def _status(fetch: Fetch, connection: Connection | None, stream: StreamStatus | None, job: Job | None) -> FetchStatus:
    if fetch.failed:
        return FetchStatus(fetch, gettext("Refused"), "bad", fetch.note)
    if fetch.due_at is None:
        unasked = fetch.for_expert and not (connection and connection.follow_experts)
        note = gettext("Following experts is off for this platform.") if unasked else fetch.note
        return FetchStatus(
            fetch, gettext("Done") if fetch.kind == Fetch.Kind.ONCE else gettext("Not following"), "", note
        )
    if fetch.kind == Fetch.Kind.STREAM:
        return _stream_status(fetch, stream or StreamStatus())
    if connection and connection.is_held_up:
        return FetchStatus(fetch, gettext("Held up"), "bad" if connection.needs_admin else "warn", connection.status)
    if job is None:
        return FetchStatus(
            fetch,
            gettext("Held up"),
            "bad",
            gettext("This platform's job failed or was cancelled. Retry it under Jobs."),
        )
    if job.state == JobState.FAILED:
        return FetchStatus(fetch, gettext("Held up"), "bad", job.message)
    if fetch.kind == Fetch.Kind.ONCE:
        return FetchStatus(fetch, gettext("Fetching"), "busy", "")
    return FetchStatus(fetch, pgettext("state", "Following"), "good", fetch.note or _limit_note(fetch))


def _stream_status(fetch: Fetch, stream: StreamStatus) -> FetchStatus:
    if stream.problem:
        return FetchStatus(fetch, gettext("Reconnecting"), "warn", stream.problem)
    silent_since = timezone.now() - _SILENT_AFTER
    if not stream.read_at or stream.read_at < silent_since:
        if fetch.due_at and fetch.due_at > silent_since:
            return FetchStatus(fetch, gettext("Connecting"), "busy", "")
        return FetchStatus(
            fetch, gettext("Held up"), "warn", gettext("Nothing is reading the stream. Is “twitrank schedule” running?")
        )
    nothing = gettext("No new post has had {demand}.", demand=Keywords(fetch.words).demand())
    return FetchStatus(fetch, pgettext("state", "Following"), "good", _limit_note(fetch) if fetch.brought else nothing)


def _limit_note(fetch: Fetch) -> str:
    if fetch.query and fetch.candidates >= fetch.query.candidate_limit:
        return gettext("It has added as many candidates as the query allows. Later posts are still stored.")
    return ""
