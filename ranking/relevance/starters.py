"""The coefficients that rank before the first grade, and that training starts from.

A starter is a saved model in a folder: `parameters.json` has the signal weights and a fingerprint of each query that
it learned from, and `words.npz` has the word weights, by hash.
"""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from django.conf import settings

from ranking.learning.model_format import UnreadableModel, from_files, reading, to_files
from ranking.relevance.methods.rankers import LogisticRanker
from ranking.relevance.methods.rankers.word_weights import strongest
from ranking.relevance.methods.records import QueryContext
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext

SHIPPED = Path(__file__).parent / "starter"
_PARAMETERS, _WORDS = "parameters.json", "words.npz"
_MOST_WORDS = 20_000


class Starter(NamedTuple):
    ranker: LogisticRanker
    seen: frozenset[str] = frozenset()

    def has_seen(self, query: QueryContext) -> bool:
        return query.fingerprint in self.seen


NO_STARTER = Starter(LogisticRanker.untrained())


def current_starter() -> Starter:
    return NO_STARTER if settings.STARTER.lower() == "none" else _read(Path(settings.STARTER or SHIPPED))


def starter_for(queries: Iterable[QueryContext]) -> Starter:
    """The current starter, unless it has learned from one of these queries and would give their grades away."""
    starter = current_starter()
    return NO_STARTER if any(map(starter.has_seen, queries)) else starter


@cache
def _read(folder: Path) -> Starter:
    try:
        saved = from_files((folder / _PARAMETERS).read_bytes(), (folder / _WORDS).read_bytes())
        with reading():
            return Starter(LogisticRanker.load(saved), frozenset(saved["seen"].split()))
    except OSError as error:
        raise UserError(
            gettext("{folder} is not a folder that `twitrank starter` wrote: {error}", folder=folder, error=error)
        ) from error
    except UnreadableModel as error:
        raise UserError(
            gettext("The starter in {folder} cannot be read: {cause}.", folder=folder, cause=error.cause)
        ) from error


def write_starter(folder: Path, ranker: LogisticRanker, queries: Iterable[QueryContext]) -> None:
    from twitrank.core.commands import replacing  # which web processes need not load

    compact = LogisticRanker(ranker.weights.round(4), strongest(ranker.words, _MOST_WORDS))
    seen = " ".join(sorted(query.fingerprint for query in queries))
    document, arrays = to_files(compact.save() | {"seen": seen})
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / _PARAMETERS) as parameters, replacing(folder / _WORDS) as words:
        parameters.write_bytes(document)
        words.write_bytes(arrays)
    _read.cache_clear()
