"""Where an import stands, in a word or two."""

from typing import NamedTuple

from twitrank.jobs.models import Job
from twitrank.posts.models import Import


class State(NamedTuple):
    label: str
    badge: str  # its CSS class


def state_of(source: Import) -> State:
    job = source.job
    if job and job.is_active:
        return State("At work", "busy")
    if source.undone_at:
        return State("Undone", "")
    if source.undo_started_at:
        return State("Partly undone: undo it again", "warn")
    if source.failure or (job and job.state == Job.State.FAILED and not source.finished_at):
        return State("Failed", "bad")
    if not source.finished_at:
        return State("Unfinished", "warn")
    if source.clashes or source.conflicts:
        return State("Read, with conflicts", "warn")
    if source.bad_rows or source.skipped_files or source.incomplete:
        return State("Partly read", "warn")
    return State("Done", "good")
