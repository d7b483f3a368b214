from twitrank.core.progress import Progress
from twitrank.core.translation import gettext
from twitrank.jobs.registry import QUICK, SLOW, task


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
    return gettext("Reposts of deleted posts erased: {erased:,}.", erased=erased)


@task("posts.reindex", queue=SLOW)
def reindex(progress: Progress) -> str:
    """A migration asks for it when the tokeniser changes."""
    from twitrank.posts.reindex import reindex_all

    return gettext("Posts indexed again: {count:,}.", count=reindex_all(progress))


@task("posts.count_words", queue=QUICK)
def count_words(progress: Progress) -> None:
    from twitrank.posts import vocabulary

    vocabulary.take_a_turn(progress)
