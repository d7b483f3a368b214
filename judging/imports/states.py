"""Where an import stands, in a word or two."""

from typing import NamedTuple

from twitrank.jobs.models import Job
from twitrank.posts.models import Import


class StateBadge(NamedTuple):
    label: str
    badge: str  # its CSS class


def state_of(source: Import) -> StateBadge:
    job = source.job
    if job and job.is_active:
        return StateBadge("At work", "busy")
    if source.undone_at:
        return StateBadge("Undone", "")
    if source.undo_started_at:
        return StateBadge("Partly undone: undo it again", "warn")
    if source.failure or (job and job.state == Job.State.FAILED and not source.finished_at):
        return StateBadge("Failed", "bad")
    if not source.finished_at:
        return StateBadge("Unfinished", "warn")
    if source.clashes or source.conflicts or source.reading.warnings:
        return StateBadge("Read, with conflicts", "warn")
    if source.bad_rows or source.skipped_files or source.incomplete or source.reading.left_out or source.reading.lost:
        return StateBadge("Partly read", "warn")
    return StateBadge("Done", "good")
