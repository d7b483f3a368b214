"""Whether a first-hand post is about an event. A witness seldom has the reporters' words: "a boom shook my house".

It must speak of the event's kind of happening, in any words, and be tied to the event: by being one of its reports, by
a place, a name or a tag that its reports use, or by its author's living there.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from twitrank.text.first_hand import first_hand_rules
from twitrank.text.markup import own_words
from twitrank.text.places import Place, find_places, locate
from twitrank.text.terms import Terms, needle
from twitrank.text.tokens import query_terms

T = TypeVar("T")

# Shares of the event's reports.
_FOR_A_KIND, _FOR_A_TIE, _FOR_HOME = 0.15, 0.04, 0.15
_TAG = re.compile(r"#([A-Za-z]\w{4,30})", re.ASCII)
_TAGS_OF_ANY_NEWS = frozenset(["breaking", "breakingnews", "update", "video", "watch", "weather", "urgent", "alert"])


class SampledReport(NamedTuple):
    text: str
    tokens: str
    venues: Sequence[str]


class Scene:
    """What happened and where, by a sample of an event's reports. `key_words` are those that search for it."""

    def __init__(self, reports: Sequence[SampledReport], key_words: str) -> None:
        rules = first_hand_rules()
        told = {kind: Terms(words) for kind, words in rules.reporters_words.items()}
        kinds = _common(([kind for kind in told if told[kind].found_in(each.tokens)] for each in reports), _FOR_A_KIND)
        places = [[mention.place for mention in find_places(own_words(each.text))] for each in reports]
        self._places, main_places = _common(places, _FOR_A_TIE), _common(places, _FOR_HOME)
        self._homes = [
            one for one in main_places if not any(one != other and one.contains(other) for other in main_places)
        ]

        any_kind = set().union(*rules.witnesses_words.values())
        tags = _common((map(str.lower, _TAG.findall(each.text)) for each in reports), _FOR_A_TIE)
        names = [*_common((each.venues for each in reports), _FOR_A_TIE), *filter(str.istitle, key_words.split())]
        phrases = [query_terms(name) for name in (*names, *(tags - _TAGS_OF_ANY_NEWS)) if not find_places(name)]
        self._names = {needle(phrase) for phrase in phrases if phrase and not any_kind.issuperset(phrase)}

        self.words = set().union(*(rules.witnesses_words[kind] for kind in kinds))
        self.words |= {tag for tag in tags if any(word in tag for word in self.words if len(word) > 3)}  # #yycflood
        if not kinds:
            plain = (word for word in key_words.split() if not find_places(word) and word not in names)
            self.words = set(query_terms(" ".join(plain)))

    def is_tied(self, text: str, tokens: str, author_location: str) -> bool:
        if any(name in f" {tokens} " for name in self._names):
            return True
        if named := [mention.place for mention in find_places(own_words(text))]:
            wider = [place for place in self._places if place.depth] or self._places
            return any(place in self._places and not place.depth for place in named) or _overlap(named, wider)
        return _overlap(locate(author_location), self._homes)


def _common(groups: Iterable[Iterable[T]], share: float) -> set[T]:
    """What so large a share of the groups has."""
    sets = list(map(set, groups))
    return {
        item for item, count in Counter(item for each in sets for item in each).items() if count >= share * len(sets)
    }


def _overlap(places: Iterable[Place], of_the_event: Iterable[Place]) -> bool:
    """One lies in the other. A whole country says too little of where somebody is."""
    return any(own.contains(place) or (place.depth and place.contains(own)) for place in places for own in of_the_event)
