"""Until `posts.reindex` has ended, older posts may still be indexed under traditional characters."""

from itertools import product

from twitrank.core.caching import Cache
from twitrank.jobs.models import Job, JobState
from twitrank.text.characters import simplified, written_forms

_unfinished: Cache[bool] = Cache()


def _is_unfinished() -> bool:
    """Only an upgrade or a restore starts it, so a process that has seen it done need not ask again."""
    return _unfinished.get(
        None,
        lambda: Job.objects.filter(key="reindex").exclude(state=JobState.DONE).exists(),
        lambda unfinished: not unfinished,
    )


def stored_forms(token: str) -> list[str]:
    """All that the index may hold for a character or a bigram."""
    if token.isascii() or len(token) > len("武汉") or not _is_unfinished():
        return [token]
    return list(map("".join, product(*map(written_forms, token))))


def up_to_date(tokens: str) -> str:
    """A stored post's tokens, as near as is quick to what they will be."""
    return tokens if tokens.isascii() or not _is_unfinished() else simplified(tokens)
