"""The stored posts that a search looks at."""

from collections import Counter
from dataclasses import replace

from ranking.relevance.methods.records import CandidatePost
from ranking.relevance.methods.search.event import Event
from ranking.search.forms import Search
from twitrank.posts.keys import time_of
from twitrank.posts.retrieval import Demand, draw
from twitrank.text.search_words import SearchWords

MAX_POSTS = 750
ENOUGH = 350  # posts that lack a word are drawn only until there are so many
_MAX_TAGGED = 250

_COLUMNS = ("text", *CandidatePost._field_defaults)


class StoredPosts:
    """One search's source of matches. It keeps count of what it had to leave out."""

    def __init__(self, search: Search) -> None:
        text = search.text
        phrases, excluded = ([phrase.tokens for phrase in each] for each in (text.phrases, text.excluded))
        self._demand = Demand((), (), phrases, excluded, search.scope)
        self.capped = False  # more posts may match than were looked at
        self.unread_copies: Counter[int] = Counter()

    def matching(self, words: SearchWords, *, newest: bool = False) -> list[CandidatePost]:
        demand = replace(self._demand, terms=list(words.weights), required=words.required)
        return self._draw(demand, ENOUGH if demand.reads_rows and not newest else MAX_POSTS, newest)

    def tagged(self, words: SearchWords, event: Event) -> list[CandidatePost]:
        scope = self._demand.scope
        since, until = max(scope.since or event.since, event.since), min(scope.until or event.until, event.until)
        demand = replace(self._demand, groups=event.marks(words), scope=replace(scope, since=since, until=until))
        return self._draw(demand, _MAX_TAGGED)

    def _draw(self, demand: Demand, limit: int, newest: bool = False) -> list[CandidatePost]:
        drawn = draw(demand, limit, _COLUMNS, enough=0 if newest else min(limit, ENOUGH), newest=newest)
        self.capped |= drawn.capped
        self.unread_copies |= drawn.unread_copies
        # A key turns into a time far sooner than the column does.
        return [
            CandidatePost(key, text, tokens, time_of(key), *rest) for key, tokens, text, *rest in drawn.rows.values()
        ]
