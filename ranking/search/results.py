"""A search's matches in order, copies folded. Only the posts that are shown are loaded in full."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.core.paginator import Paginator
from django.utils import timezone

from ranking.news.decisions.fact_checks import FactCheckVerdict, verdicts_of
from ranking.relevance.methods.explanations import Reason
from ranking.relevance.methods.records import QueryContext
from ranking.search.coverage_floor import SearchRanking
from ranking.search.forms import Search
from ranking.search.matches import find_matches
from twitrank.posts.models import Post
from twitrank.text.terms import Terms
from twitrank.text.tokens import query_terms

COPIES_SHOWN = 5


@dataclass
class Hit:
    post: Post
    copy_count: int
    copies: list[Post]  # the first few
    missing: list[str]  # typed words of which the post has nothing
    verdict: FactCheckVerdict | None  # of its story, or of the story of one of those copies
    score: float | None = None
    reasons: list[Reason] = field(default_factory=list)


@dataclass
class Results:
    search: Search
    groups: list[list[int]]  # the keys of each post that is shown, and then of its copies
    capped: bool
    ranking: SearchRanking | None = None
    indices: dict[int, int] = field(default_factory=dict)  # by the post that is shown, its group's best in `ranking`

    def hits(self, groups: Sequence[list[int]], copies_each: int) -> list[Hit]:
        wanted = [key for group in groups for key in group[: 1 + copies_each]]
        posts = Post.objects.filter(deleted=False).select_related("account").in_bulk(wanted)
        verdicts = verdicts_of(wanted)
        searched = set(self.search.text.terms)
        words = {word: Terms(searched.intersection(query_terms(word))) for word in self.search.text.words.split()}
        hits = []
        for first, *copies in groups:
            if post := posts.get(first):  # or else it was removed a moment ago
                missing = [word for word, terms in words.items() if terms and not terms.found_in(post.tokens)]
                listed = [posts[key] for key in copies[:copies_each] if key in posts]
                verdict = next((verdicts[each.pk] for each in (post, *listed) if each.pk in verdicts), None)
                hit = Hit(post, len(copies), listed, missing, verdict)
                if self.ranking:
                    index = self.indices[first]
                    hit.score, hit.reasons = float(self.ranking.scores[index]), self.ranking.reasons(index)
                hits.append(hit)
        return hits


def newest(search: Search) -> Results:
    """Posts that have every word or, if there is none, those that come closest."""
    matches = find_matches(search, closest_only=True)
    return Results(search, matches.folded(matches.posts), matches.capped)


def ranked(search: Search) -> Results:
    """A group stands where its best copy does, and shows that copy unless it is a repost and another is not."""
    matches = find_matches(search)
    if not (posts := matches.worth_ranking()):
        return Results(search, [], capped=False)
    ranking = SearchRanking(QueryContext(search.text.words, query_time=search.scope.until or timezone.now()), posts)
    indices = {posts[index].pk: index for index in ranking.order.tolist()}
    results = Results(search, [], matches.capped, ranking)
    for group in matches.folded({**indices, **matches.posts}):
        if (best := indices.get(group[0])) is not None:
            group.sort(key=lambda key: bool(matches.posts[key].repost_of))
            results.groups.append(group)
            results.indices[group[0]] = best
    return results


def hits_context(results: Results, size: int, number: str | None = None) -> dict[str, Any]:
    """What search/_hits.html shows."""
    page = Paginator(results.groups, size).get_page(number)
    hits = results.hits(list(page), COPIES_SHOWN)
    return {
        "results": results,
        "page": page,
        "hits": hits,
        "unfound": _missing_from_all(hits) if page.number == 1 else [],
        "terms": results.search.text.highlighted_terms,
    }


def _missing_from_all(hits: list[Hit]) -> list[str]:
    return [word for word in hits[0].missing if all(word in hit.missing for hit in hits)] if hits else []
