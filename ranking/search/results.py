"""A search's results. Only the posts that are shown are loaded in full."""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any

from django.core.paginator import Paginator
from django.utils import timezone

from ranking.news.decisions.fact_checks import FactCheckVerdict, verdicts_of
from ranking.news.models import FactCheck
from ranking.relevance.live_ranker import UsedModel, corpus_sample, live_model
from ranking.relevance.methods.explanations import Reason
from ranking.relevance.methods.search.folding import folded
from ranking.relevance.methods.search.matches import find_matches
from ranking.relevance.methods.search.order import SearchOrder
from ranking.search.forms import Search
from ranking.search.groups import SIMILAR_SHOWN, Group, by_copies, by_sameness
from ranking.search.matches import StoredPosts
from twitrank.posts.index.outdated import up_to_date
from twitrank.posts.loading import posts_by_key
from twitrank.posts.models import Post
from twitrank.posts.retrieval import search_words
from twitrank.text.search_words import SearchWords
from twitrank.text.terms import Terms

COPIES_SHOWN = 5
_SIMILAR_CHECKED = 20
_ALWAYS_FOLDED = 60  # matches; so few are counted exactly, whatever page is asked for


@dataclass
class Hit:
    post: Post
    copy_count: int
    copies: list[Post]  # the first few
    similar_count: int
    similar: list[Post]  # the first few
    missing: list[str]  # typed words of which the post has nothing
    verdict: FactCheckVerdict | None
    score: float | None = None
    reasons: list[Reason] = field(default_factory=list)


@dataclass
class Results:
    search: Search
    words: SearchWords
    groups: list[Group] = field(default_factory=list)
    capped: bool = False  # more posts may match than were looked at
    unfolded: int = 0  # different matches below `groups`, some of which may say the same
    unread_copies: Counter[int] = field(default_factory=Counter)
    order: SearchOrder | None = None
    model: UsedModel | None = None

    @property
    def total(self) -> int:
        """Exact unless some are `unfolded`."""
        return len(self.groups) + self.unfolded

    @property
    def oldest_key(self) -> int:
        """Where older results begin, in the newest-first order."""
        return min(max([group.key, *group.copies]) for group in self.groups)

    def hits(self, groups: Sequence[Group], copies_each: int) -> list[Hit]:
        wanted = [key for group in groups for key in group.listed(copies_each)]
        posts = posts_by_key(wanted)
        verdicts = verdicts_of([*wanted, *(key for group in groups for key in group.similar[:_SIMILAR_CHECKED])])
        words = {word: Terms(terms) for word, terms in self.words.as_typed().items()}
        hits = []
        for group in groups:
            if post := posts.get(group.key):  # or else it was removed a moment ago
                copies = [posts[key] for key in group.copies[:copies_each] if key in posts]
                tokens = up_to_date(post.tokens)
                hit = Hit(
                    post,
                    copy_count=self._count([group.key, *group.copies]) - 1,
                    copies=copies,
                    similar_count=self._count(group.similar),
                    similar=[posts[key] for key in group.similar[:SIMILAR_SHOWN] if key in posts],
                    missing=[word for word, terms in words.items() if terms and not terms.found_in(tokens)],
                    verdict=_verdict(group, verdicts),
                )
                if self.order:
                    hit.score, hit.reasons = float(self.order.scores[group.best]), self.order.reasons(group.best)
                hits.append(hit)
        return hits

    def _count(self, keys: list[int]) -> int:
        return sum(1 + self.unread_copies[key] for key in keys)


def _verdict(group: Group, verdicts: dict[int, FactCheckVerdict]) -> FactCheckVerdict | None:
    """Folding must not hide a warning, so one on a post that says the same shows too. A confirmation does not."""
    own = (verdicts[key] for key in (group.key, *group.copies) if key in verdicts)
    others = (verdicts[key] for key in group.similar if key in verdicts)
    return next(chain(own, (each for each in others if each.fact_check != FactCheck.CONFIRMED)), None)


def newest(search: Search) -> Results:
    """Posts that have every word or, if there is none, those that come closest."""
    source, words = StoredPosts(search), search_words(search.text.words)
    posts = source.matching(words, newest=True)
    groups = by_copies(posts, range(len(posts)))
    return Results(search, words, groups, source.capped, unread_copies=source.unread_copies)


def ranked(search: Search, depth: int | None = None) -> Results:
    """With at least the first `depth` groups and one more, if there are so many. Folding the rest takes too long."""
    source, words = StoredPosts(search), search_words(search.text.words)
    matches = find_matches(words, source, corpus_sample(), search.scope.until or timezone.now())
    if not (posts := matches.candidates.posts):
        return Results(search, words)
    model = live_model()
    order = SearchOrder(matches, model.ranker, model.signals)
    unfolded = 0
    if search.similar:
        groups = by_copies(posts, order.order.tolist())
    else:
        wanted = None if depth is None or len(posts) <= _ALWAYS_FOLDED else min(depth + 1, len(posts))
        folds = list(islice(folded(matches, order.order), wanted))
        groups, placed = by_sameness(posts, folds), {index for fold in folds for index in fold}
        unfolded = len({post.tokens for index, post in enumerate(posts) if index not in placed})
    order.keep_falling([group.best for group in groups])
    used = model.used_on(order.signals)
    return Results(search, words, groups, source.capped, unfolded, source.unread_copies, order, used)


def depth_of(size: int, number: str | None) -> int:
    """How many results there are up to the end of a page. A number that is none means what it does to a paginator."""
    return Paginator(range(sys.maxsize), size).get_page(number).end_index()


def hits_context(results: Results, size: int, number: str | None = None) -> dict[str, Any]:
    """What search/_hits.html shows. `results` must be deep enough for the page."""
    page = Paginator(range(results.total), size).get_page(number)
    hits = results.hits(results.groups[max(page.start_index() - 1, 0) : page.end_index()], COPIES_SHOWN)
    return {
        "results": results,
        "page": page,
        "hits": hits,
        "unfound": _missing_from_all(hits) if page.number == 1 else [],
        "terms": results.search.text.highlighted_terms,
    }


def _missing_from_all(hits: list[Hit]) -> list[str]:
    return [word for word in hits[0].missing if all(word in hit.missing for hit in hits)] if hits else []
