"""Picks a capped set of posts worth ranking: those with the most of the words, rare ones counting more."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate
from typing import Any

from twitrank.core.sql import among, select
from twitrank.posts import index, spread
from twitrank.posts.frequencies import Frequencies, corpus_frequencies
from twitrank.posts.index.outdated import up_to_date
from twitrank.text.search_words import SearchWords, WordUse, read_words

# After posts with every word come those with these shares of the words' weight, and last those with any word.
_SHARES = (0.7, 0.45, 0.28)
_MAX_COMBINED_TERMS = 5  # five terms make at most ten combinations a share
_MAX_TERMS = 16
_COUNTED_EXACTLY = 200
_RARE_PART = 5  # the rarest terms may fill a fifth of the limit
_CROWDED = 0.25  # the share of copies at which they are worth leaving out before the cap
_COPIES_KEPT = 50

Group = tuple[str, ...]


@dataclass(frozen=True)
class Demand:
    """Every post has all the `phrases`, none of the `excluded`, and one of the `required` terms."""

    terms: Sequence[str]
    required: Sequence[str] = ()
    phrases: Sequence[Sequence[str]] = ()
    excluded: Sequence[Sequence[str]] = ()
    scope: index.Scope = index.EVERYWHERE
    groups: Sequence[Group] = ()  # in place of terms: every post has all of one of these

    @property
    def reads_rows(self) -> bool:
        """The index has no positions and no pictures, so each match then costs far more."""
        return any(len(phrase) > 1 for phrase in (*self.phrases, *self.excluded)) or bool(self.scope.row_conditions())

    def find(self, groups: Sequence[Group], limit: int, highest: int) -> list[int]:
        return index.find(self.phrases, groups, self.excluded, scope=self.scope, keys=(0, highest), limit=limit)


@dataclass
class Drawn:
    rows: dict[int, tuple[Any, ...]] = field(default_factory=dict)  # key, tokens and the columns that were asked for
    unread_copies: Counter[int] = field(default_factory=Counter)  # by the key of the first of them, which was read
    capped: bool = False  # more posts may match


def search_words(text: str) -> SearchWords:
    corpus = corpus_frequencies()

    def use_of(term: str) -> WordUse:
        return WordUse(_post_count(term, corpus), corpus.capitalised[term], corpus.lower_case[term])

    return read_words(text, corpus.total, use_of)


def draw(demand: Demand, limit: int, columns: Sequence[str] = (), *, enough: int = 0, newest: bool = False) -> Drawn:
    """Up to `limit` different posts, and some copies: those with all the terms, then those that lack ever more.

    Those that lack some only fill up to `enough`, if that is given. A tier that does not fit is drawn from its whole
    span. With `newest`, there are just the newest of the first tier that has a post.
    """
    drawn, wordings = Drawn(), set[str]()
    for number, groups in enumerate(_tiers(demand, enough or limit)):
        room = (enough if number and enough else limit) - len(wordings)
        if room <= 0:
            drawn.capped = True
            break
        _draw_tier(drawn, demand, groups, room, columns, newest)
        wordings.update(row[1] for row in drawn.rows.values())
        if newest and demand.scope.before and (shown := _wordings_from(demand, groups, demand.scope.before)):
            # Earlier pages chose this tier, and have shown these.
            while not (unseen := _unseen(drawn, shown)) and drawn.capped and drawn.rows:
                older, drawn = replace(demand, scope=replace(demand.scope, before=min(drawn.rows))), Drawn()
                _draw_tier(drawn, older, groups, room, columns, newest)
            drawn.rows = unseen
            break
        if drawn.capped or (newest and drawn.rows):
            break
    return drawn


def retrieve(terms: Sequence[str], *, scope: index.Scope = index.EVERYWHERE, limit: int = 1000) -> list[int]:
    """Just the keys that `draw` gives."""
    return list(draw(Demand(terms, scope=scope), limit).rows)


def _unseen(drawn: Drawn, shown: set[str]) -> dict[int, tuple[Any, ...]]:
    return {key: row for key, row in drawn.rows.items() if not row[1] or row[1] not in shown}


def _wordings_from(demand: Demand, groups: Sequence[Group], lowest: int) -> set[str]:
    scope, keys = replace(demand.scope, before=None), (lowest, spread.LAST_KEY)
    found = index.find(demand.phrases, groups, demand.excluded, scope=scope, keys=keys, limit=spread.MOST_FOLDED)
    return spread.wordings(found)


def _draw_tier(
    drawn: Drawn, demand: Demand, groups: Sequence[Group], room: int, columns: Sequence[str], newest: bool
) -> None:
    def choose(keys: list[int]) -> list[int]:
        keys = [key for key in keys if key not in drawn.rows]
        drawn.capped = len(keys) > room
        return keys[:room] if newest else spread.thinned(keys, room)

    find = partial(demand.find, groups)
    wanted = room + len(drawn.rows)  # a looser tier finds the closer ones' posts again
    keys = find(wanted + 1, spread.LAST_KEY) if newest else spread.across_time(find, wanted, costly=demand.reads_rows)
    rows = _read(choose(keys), columns)
    if drawn.capped and len({row[1] for row in rows.values()}) < (1 - _CROWDED) * len(rows):
        counts = spread.without_copies(find, latest=newest)
        firsts = _read(choose(list(counts)), columns)
        first_of = {row[1]: key for key, row in firsts.items()}
        kept = Counter(firsts.keys())
        for key, row in rows.items():
            if key not in firsts and (first := first_of.get(row[1])) and kept[first] < _COPIES_KEPT:
                kept[first] += 1
                firsts[key] = row
        drawn.unread_copies += Counter({key: counts[key] - kept[key] for key in kept})
        rows = dict(sorted(firsts.items(), reverse=True))
    drawn.rows |= rows


def _read(keys: list[int], columns: Sequence[str]) -> dict[int, tuple[Any, ...]]:
    """Newest first. Plain SQL, since every search reads hundreds of rows."""
    if not keys:
        return {}
    condition, listed = among("id", keys)
    sql = f"SELECT {', '.join(['id', 'tokens', *columns])} FROM posts_post WHERE {condition} AND NOT deleted"
    return {key: (key, up_to_date(tokens), *rest) for key, tokens, *rest in sorted(select(sql, listed), reverse=True)}


def _post_count(term: str, corpus: Frequencies) -> int:
    """A term that the sample missed is counted in the index."""
    return corpus.estimate(term) or len(index.find([term], limit=_COUNTED_EXACTLY))


def _groups_weighing(weights: list[tuple[str, float]], needed: float) -> Iterator[Group]:
    """The smallest groups of terms, heaviest first, whose weights add up to `needed`."""
    for position, (term, weight) in enumerate(weights):
        if weight >= needed:
            yield (term,)
        else:
            yield from ((term, *rest) for rest in _groups_weighing(weights[position + 1 :], needed - weight))


def _tiers(demand: Demand, limit: int) -> list[tuple[Group, ...]]:
    """Ever looser demands, each a choice of groups of terms."""
    if demand.groups:
        return [tuple(demand.groups)]
    in_phrases = {token for phrase in demand.phrases for token in phrase}
    tiers = _by_weight([term for term in demand.terms if term not in in_phrases], limit)
    if demand.required and in_phrases.isdisjoint(demand.required):
        tiers.append(tuple((term,) for term in demand.required))
        tiers = [_with_one_of(demand.required, groups) for groups in tiers]
    elif demand.phrases or not demand.terms:
        tiers.append(())
    return list(dict.fromkeys(tiers))


def _with_one_of(required: Sequence[str], groups: Sequence[Group]) -> tuple[Group, ...]:
    """Without the groups that ask for more than another does, which would only slow the index."""
    sets = {frozenset((*group, term)) for group in groups for term in required}
    return tuple(sorted(tuple(sorted(each)) for each in sets if not any(other < each for other in sets)))


def _by_weight(terms: Sequence[str], limit: int) -> list[tuple[Group, ...]]:
    corpus = corpus_frequencies()
    counts = {term: _post_count(term, corpus) for term in terms}
    counts = {term: counts[term] for term in sorted(counts, key=counts.__getitem__) if counts[term]}
    present = list(counts)
    if not present:
        return []
    # The rarest terms bring so few posts that all are taken, which leaves the combinations to the others.
    few = sum(posts <= limit // _RARE_PART for posts in accumulate(counts.values()))
    rare = [(term,) for term in present[:few]]
    total = max(corpus.total, *counts.values())
    weights = [(term, math.log(1 + total / counts[term])) for term in present[few : few + _MAX_COMBINED_TERMS]]
    whole = sum(weight for _, weight in weights)
    partial = [(*rare, *_groups_weighing(weights, share * whole)) for share in _SHARES]
    return [(tuple(present),), *partial, tuple((term,) for term in present[:_MAX_TERMS])]
