"""How each fetch stands, in words: what it is doing, or why it brought nothing."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from judging.sources.connections import job_key
from judging.sources.models import CONNECTABLE, Connection, Fetch, StreamState
from twitrank.jobs.models import Job, JobState
from twitrank.platforms.keywords import Keywords

_SILENT_AFTER = timedelta(minutes=1)


@dataclass(frozen=True)
class Standing:
    fetch: Fetch
    label: str
    tone: str  # a badge's colour
    note: str


def standings(fetches: Iterable[Fetch]) -> list[Standing]:
    connections, stream = Connection.objects.in_bulk(), StreamState.current()
    jobs = {job.key: job for job in Job.objects.active().filter(key__in=map(job_key, CONNECTABLE)).defer("log")}
    return [
        _standing(each, connections.get(each.platform), stream, jobs.get(job_key(each.platform))) for each in fetches
    ]


def _standing(fetch: Fetch, connection: Connection | None, stream: StreamState, job: Job | None) -> Standing:
    if fetch.failed:
        return Standing(fetch, "Refused", "bad", fetch.note)
    if fetch.due_at is None:
        unasked = fetch.for_expert and not (connection and connection.follow_experts)
        note = "Following experts is off for this platform." if unasked else fetch.note
        return Standing(fetch, "Done" if fetch.kind == Fetch.Kind.ONCE else "Not following", "", note)
    if fetch.kind == Fetch.Kind.STREAM:
        return _stream_standing(fetch, stream)
    if connection and connection.is_held_up:
        return Standing(fetch, "Held up", "bad" if connection.needs_admin else "warn", connection.status)
    if job is None:
        return Standing(fetch, "Held up", "bad", "This platform's job failed or was cancelled. Retry it under Jobs.")
    if job.state == JobState.FAILED:
        return Standing(fetch, "Held up", "bad", job.message)
    if fetch.kind == Fetch.Kind.ONCE:
        return Standing(fetch, "Fetching", "busy", "")
    return Standing(fetch, "Following", "good", fetch.note or _limit_note(fetch))


def _stream_standing(fetch: Fetch, stream: StreamState) -> Standing:
    if stream.problem:
        return Standing(fetch, "Reconnecting", "warn", stream.problem)
    silent_since = timezone.now() - _SILENT_AFTER
    if not stream.read_at or stream.read_at < silent_since:
        if fetch.due_at and fetch.due_at > silent_since:
            return Standing(fetch, "Connecting", "busy", "")
        return Standing(fetch, "Held up", "warn", "Nothing is reading the stream. Is “twitrank schedule” running?")
    nothing = f"No new post has had {Keywords(fetch.words).demand()}."
    return Standing(fetch, "Following", "good", _limit_note(fetch) if fetch.brought else nothing)


def _limit_note(fetch: Fetch) -> str:
    if fetch.query and fetch.candidates >= fetch.query.candidate_limit:
        return "It has added as many candidates as the query allows. Later posts are still stored."
    return ""
