"""Takes erased words out of SQLite's files. Freed pages are zeroed at once, but the index and the log keep copies."""

from datetime import timedelta

from django.db import connection
from django.utils import timezone

from twitrank.core import sql
from twitrank.core.progress import Progress
from twitrank.core.sqlite.log import empty_log
from twitrank.core.translation import gettext, gettext_lazy
from twitrank.jobs.queue import RunAgain, enqueue
from twitrank.posts import tasks
from twitrank.posts.index.sqlite import SqliteIndex
from twitrank.posts.models import StoreState

# All of the index is written again, so on a large site many deletions share a run.
_POSTS_A_SECOND_OF_DELAY = 1000
_RETRY_AFTER = timedelta(minutes=1)


def schedule_scrub() -> None:
    if connection.vendor == "sqlite":
        at = timezone.now() + timedelta(seconds=StoreState.current().posts // _POSTS_A_SECOND_OF_DELAY)
        enqueue(tasks.scrub, title=gettext_lazy("Clear away deleted posts' words"), key="scrub", at=at)


def scrub_until_done(progress: Progress) -> None:
    if not scrub(progress):
        raise RunAgain(timezone.now() + _RETRY_AFTER, gettext("A long read still needs the database's log."))


def scrub(progress: Progress) -> bool:
    """False if a reader kept the log from being emptied."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return True
    for _ in SqliteIndex().merge_steps():
        progress.report(0, None, gettext("Clearing away deleted posts' words"))
    return empty_log()


def scrub_free_pages() -> None:
    """For a file whose pages were freed without being zeroed."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        sql.execute("VACUUM")
    schedule_scrub()
