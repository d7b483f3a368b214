from twitrank.jobs.registry import SLOW, task
from twitrank.progress import Progress


@task("posts.expire", queue=SLOW)
def expire(progress: Progress, days: int, daily: bool = False) -> str:
    from twitrank.posts import expiry

    return expiry.expire(progress, days, daily)


@task("posts.scrub", queue=SLOW)
def scrub(progress: Progress) -> None:
    from twitrank.posts.scrub import scrub_until_done

    scrub_until_done(progress)


@task("posts.erase_all_deleted", queue=SLOW)
def erase_all_deleted(progress: Progress) -> str:
    """The migration that makes tombstones asks for it."""
    from twitrank.posts import erasure
    from twitrank.posts.scrub import scrub_free_pages

    erased = erasure.erase_all_deleted(progress)
    scrub_free_pages()
    return f"Reposts of deleted posts erased: {erased:,}."
