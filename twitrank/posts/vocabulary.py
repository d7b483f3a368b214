"""The words that the posts use, and how often. A job counts new posts, so that storing them costs nothing more.

A post that loses its text takes its words out at once, so none is kept or offered that only a deleted post had.
"""

import time
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from django.db import transaction
from django.utils import timezone

from twitrank.core import sql
from twitrank.core.connection_settings import lazy_commits
from twitrank.core.progress import Progress
from twitrank.core.translation import gettext, gettext_lazy
from twitrank.jobs.queue import RunAgain, enqueue
from twitrank.posts import tasks
from twitrank.posts.keys import SERIAL_MASK
from twitrank.posts.models import Batch, Post, StoreState, Word, WordsCounted
from twitrank.posts.write_path.bulk import select_rows
from twitrank.text.words import lower_words_in

SHORTEST_START = 3
_LEAST_SHARE, _USES_OF_A_REAL_WORD = 0.02, 20
_POSTS_A_TRANSACTION = 1500
_BATCHES_READ = 50
_WORDS_A_QUERY = 300
_SECONDS_A_TURN = 5
_ADD = "ON CONFLICT (text) DO UPDATE SET uses = posts_word.uses + excluded.uses"


def commonest_words(start: str, limit: int) -> list[str]:
    """Of those that begin with these lower-case letters. A rare one beside a very common one is mostly a slip."""
    rows = sql.select(
        "SELECT text, uses FROM posts_word WHERE start = %s AND substr(text, 1, %s) = %s "
        "ORDER BY uses DESC, text LIMIT %s",
        [start[:SHORTEST_START], len(start), start, limit],
    )
    return [word for word, uses in rows if uses >= _LEAST_SHARE * rows[0][1] or uses >= _USES_OF_A_REAL_WORD]


def uses_of(words: Collection[str]) -> dict[str, int]:
    """Of those that are known."""
    return dict(select_rows(Word, ("text", "uses"), "text", words))


def wake() -> None:
    enqueue(tasks.count_words, title=gettext_lazy("Learn new words for search"), key="count words")


def take_a_turn(progress: Progress) -> None:
    end = time.monotonic() + _SECONDS_A_TURN
    with lazy_commits():
        while _count_some():
            progress.report(0, None, gettext("Counting words"))
            if time.monotonic() > end:
                raise RunAgain(
                    timezone.now(), gettext("More new posts are waiting.")
                )  # other quick jobs get their turn first


@transaction.atomic
def _count_some() -> bool:
    """False if nothing was waiting."""
    StoreState.lock()  # so that no post is erased between reading and counting it
    counted, keys = WordsCounted.current(), list[int]()
    batches = Batch.objects.filter(pk__gt=counted.batch).order_by("pk").values_list("pk", "added")[:_BATCHES_READ]
    if not batches:
        return False
    for counted.batch, added in batches:
        keys += Batch.unpack(added)
        if len(keys) >= _POSTS_A_TRANSACTION:
            break
    _add(_uses(text for (text,) in select_rows(Post, ("text",), "id", keys)))
    counted.serial = max([counted.serial, *(key & SERIAL_MASK for key in keys)])
    counted.save()
    return True


def follow_changes(posts: Sequence[tuple[int, str, str]]) -> None:
    """Under `StoreState.lock()`, with each post's key, old text and new text."""
    if not posts:
        return
    last = WordsCounted.current().serial
    counted = [(old, new) for key, old, new in posts if key & SERIAL_MASK <= last]
    changes = _uses(new for _, new in counted)
    changes.subtract(_uses(old for old, _ in counted))
    _add(changes)
    for words in sql.chunks((word for word, change in changes.items() if change <= 0), sql.KEYS_A_QUERY):
        Word.objects.filter(pk__in=words, uses__lte=0).delete()


def _uses(texts: Iterable[str]) -> Counter[str]:
    return Counter(lower_words_in("\n".join(texts)))


def _add(changes: Counter[str]) -> None:
    rows = [(word, word[:SHORTEST_START], change) for word, change in sorted(changes.items())]
    for some in sql.chunks(rows, _WORDS_A_QUERY):
        values = ", ".join(["(%s, %s, %s)"] * len(some))
        sql.execute(
            f"INSERT INTO posts_word (text, start, uses) VALUES {values} {_ADD}", [each for row in some for each in row]
        )
