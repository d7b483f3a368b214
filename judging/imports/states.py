"""Where an import stands, in a word or two."""

from typing import NamedTuple

from twitrank.core.translation import gettext
from twitrank.jobs.models import Job
from twitrank.posts.models import Import


class StateBadge(NamedTuple):
    label: str
    badge: str  # its CSS class


def state_of(source: Import) -> StateBadge:
    job = source.job
    if job and job.is_active:
        return StateBadge(gettext("At work"), "busy")
    if source.undone_at:
        return StateBadge(gettext("Undone"), "")
    if source.undo_started_at:
        return StateBadge(gettext("Partly undone: undo it again"), "warn")
    if source.failure or (job and job.state == Job.State.FAILED and not source.finished_at):
        return StateBadge(gettext("Failed"), "bad")
    if not source.finished_at:
        return StateBadge(gettext("Unfinished"), "warn")
    if source.clashes or source.conflicts or source.reading.warnings:
        return StateBadge(gettext("Read, with conflicts"), "warn")
    if source.bad_rows or source.skipped_files or source.incomplete or source.reading.left_out or source.reading.lost:
        return StateBadge(gettext("Partly read"), "warn")
    return StateBadge(gettext("Done"), "good")
