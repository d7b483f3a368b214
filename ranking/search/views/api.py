from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse

from ranking.search.events import EventLink, events_of
from ranking.search.forms import NEWEST, RANKED, ApiSearchForm
from ranking.search.results import Hit, newest, ranked
from twitrank.core.errors import UserError
from twitrank.core.lanes import Lane, lane
from twitrank.people.access import reader_data
from twitrank.posts.models import Post

_DEFAULT_LIMIT = 30
_COPIES_LISTED = 20


def _identity(post: Post) -> dict[str, Any]:
    return {
        "id": post.public_id,
        "platform": post.platform,
        "url": post.url,
        "created_at": post.created_at if post.dated else None,
        "author": post.account.handle if post.account else "",
    }


def _result(hit: Hit, event: EventLink | None, rank: int) -> dict[str, Any]:
    record = hit.post.as_record()
    shown = ("author_name", "author_verified", "text", "link", "language", "reposts", "replies", "likes")
    return {
        "rank": rank,
        **_identity(hit.post),
        **{name: getattr(record, name) for name in shown},
        "event": event.id if event else None,
        "mark": hit.verdict.fact_check if hit.verdict else None,
        "score": hit.score,
        "why": [{"signal": why.signal, "label": why.label, "contribution": why.contribution} for why in hit.reasons],
        "missing_words": hit.missing,
        "copy_count": hit.copy_count,
        "similar_count": hit.similar_count,
        "similar": [_identity(post) for post in hit.similar],
        "copies": [_identity(copy) for copy in hit.copies],
    }


@reader_data
@lane(Lane.SEARCHES)
def search_json(request: HttpRequest) -> HttpResponse:
    form = ApiSearchForm(request.GET)
    if not form.is_valid():
        raise UserError(" ".join(f"{name}: {errors[0]}" for name, errors in form.errors.items()))
    search, given = form.search(), form.cleaned_data
    order, limit, page = given["order"] or RANKED, given["limit"] or _DEFAULT_LIMIT, given["page"] or 1
    results = newest(search) if order == NEWEST else ranked(search, page * limit)
    start = (page - 1) * limit
    hits = results.hits(results.groups[start : start + limit], _COPIES_LISTED)
    rows = zip(hits, events_of(hits), strict=True)
    text, has_more = search.text, start + limit < len(results.groups)
    answer = {
        "query": {
            "words": text.words,
            "phrases": [phrase.text for phrase in text.phrases],
            "excluded": [phrase.text for phrase in text.excluded],
            "from": text.authors,
            "corrected": search.corrected or None,
            "shortened": text.shortened,
        },
        "order": order,
        "model": results.model and results.model._asdict(),
        "total": results.total,
        "capped": results.capped,
        "page": page,
        "next_page": page + 1 if has_more else None,
        "older": str(results.oldest_key) if order == NEWEST and results.capped and hits and not has_more else None,
        "results": [_result(hit, event, rank) for rank, (hit, event) in enumerate(rows, start + 1)],
    }
    return JsonResponse(answer, json_dumps_params={"ensure_ascii": False})
