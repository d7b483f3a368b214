"""Which of a search's words a post must have, and how much each of them counts."""

import math
import re
from collections.abc import Callable, Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from twitrank.text.languages.en.lexicon import NOT_NAMES
from twitrank.text.places import find_places
from twitrank.text.tokens import UNSPACED, query_terms, tokenize
from twitrank.text.words import is_in_dictionary

_MOST_TERMS = 24
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]{{3,}}")
_JOINED_HASHTAG = re.compile(r"#[A-Za-z0-9]*?(?:[a-z][A-Z]|[A-Z][A-Z][a-z]|[A-Za-z][0-9]|[0-9][A-Za-z])\w*")
_NEVER_REQUIRED = frozenset(tokenize(" ".join(NOT_NAMES)))  # "Egyptian" must not shut out a post that says Egypt
_NAME_CAPITALS = 0.7  # the share of a name's uses inside a sentence that have a capital
_TYPED_USES = 2  # the search itself counts as so many uses
_LOWER_CASE_DOUBT = 0.4  # the share of those with a capital if it was typed without, as names often are
_RARE_SHARE, _RARE_POSTS = 1 / 5000, 5  # a rare word is in at most this share of the posts, or in so few
_LONGEST_NAME = 2  # words
_RARER = 10  # times than each other word of the search
_INTERCHANGEABLE = 5  # a name stands in for a rarer one unless it is this many times as common


class WordUse(NamedTuple):
    """How a site's posts use a word."""

    posts: int
    capitalised: int = 0  # uses inside a sentence, in a sample
    lower_case: int = 0


class SearchWords(NamedTuple):
    text: str
    weights: dict[str, float]  # by term, in the order typed; rarer terms weigh more
    required: tuple[str, ...]  # a post must have one of these, if there are any
    names: tuple[str, ...] = ()  # those, and any much commoner ones

    def as_typed(self) -> dict[str, list[str]]:
        """Each word's terms. A run of Chinese is cut into its words."""
        words = {}
        for typed in self.text.split():
            terms = [term for term in query_terms(typed) if term in self.weights]
            if not _UNSPACED_RUN.fullmatch(typed):
                words[typed] = terms
                continue
            runs: list[list[str]] = []
            for pair in terms:
                if runs and runs[-1][-1][-1] == pair[0]:
                    runs[-1].append(pair)
                else:
                    runs.append([pair])
            words |= {run[0][0] + "".join(pair[1:] for pair in run): run for run in runs}
        return words


def read_words(text: str, posts: int, use_of: Callable[[str], WordUse]) -> SearchWords:
    """For a site with so many posts. Names are required, and failing those a rare word."""
    uses = {term: use_of(term) for term in query_terms(text)[:_MOST_TERMS]}
    for term in list(_between_words(text, uses)):
        uses.pop(term, None)
    counts = {term: use.posts for term, use in uses.items()}
    weights = {term: math.log(1 + max(posts, count) / (count + 1)) for term, count in counts.items()}
    # A post may have #RiverFlood as one word or as two, so neither can be demanded.
    free = _NEVER_REQUIRED.union(query_terms(" ".join(_JOINED_HASHTAG.findall(text))))
    places = [query_terms(mention.name) for mention in find_places(text)]
    names = [term for term in _names(text, uses, set(chain(*places))) if term not in free]
    names = names or [term for term in _rare(counts, posts) if term not in free]
    fewest = min(map(counts.__getitem__, names), default=0)
    # "San" does not stand in for "San Diego".
    parts = {term for place in places for term in sorted(counts.keys() & place, key=lambda t: (counts[t], t))[1:]}
    required = tuple(name for name in names if counts[name] <= _INTERCHANGEABLE * fewest and name not in parts)
    return SearchWords(text, weights, required, tuple(names))


def _between_words(text: str, uses: dict[str, WordUse]) -> Iterator[str]:
    """Pairs of Chinese characters that span two words, as 川地 does in 四川地震: the rarest that others can cover."""
    for run in _UNSPACED_RUN.findall(text):
        pairs = [term for term in query_terms(run) if term in uses]
        left_out: set[int] = set()
        for place in sorted(range(1, len(pairs) - 1), key=lambda place: uses[pairs[place]].posts):
            if left_out.isdisjoint((place - 1, place + 1)):
                left_out.add(place)
                yield pairs[place]
        # A last resort for the others that no post has: they cannot be words of this site.
        yield from (pair for pair in pairs if not uses[pair].posts and any(uses[other].posts for other in pairs))


def _names(text: str, uses: dict[str, WordUse], places: set[str]) -> list[str]:
    """Places, and words that have a capital as they were typed and as the site's posts write them.

    An ordinary word may have been typed with one because it comes first, so it takes the posts to make it a name.
    """
    typed_so = (word for word in text.split() if word.lstrip("#(")[:1].isupper())
    capitals = set(tokenize(" ".join(typed_so)))
    ordinary = set(tokenize(" ".join(filter(is_in_dictionary, text.lower().split()))))
    if len(uses) > _LONGEST_NAME and capitals.issuperset(uses):
        capitals.clear()  # typed as a title, or all in capitals

    def is_name(term: str, use: WordUse) -> bool:
        is_written_so = term in capitals and (use.capitalised or term not in ordinary)
        typed = 1 if is_written_so or term in places else _LOWER_CASE_DOUBT
        uses = use.capitalised + use.lower_case + _TYPED_USES
        return use.capitalised + _TYPED_USES * typed >= _NAME_CAPITALS * uses

    return [term for term, use in uses.items() if is_name(term, use)]


def _rare(counts: dict[str, int], posts: int) -> list[str]:
    for rarest, other in pairwise(sorted(counts, key=counts.__getitem__)[:2]):
        if counts[rarest] <= max(_RARE_POSTS, _RARE_SHARE * posts) and _RARER * max(counts[rarest], 1) <= counts[other]:
            return [rarest]
    return []
