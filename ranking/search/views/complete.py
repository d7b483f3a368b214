from django.http import HttpRequest, HttpResponse, JsonResponse

from ranking.search.completions import complete
from twitrank.people.access import reader_data


@reader_data
def completions_json(request: HttpRequest) -> HttpResponse:
    found = complete(request.GET.get("q", ""))
    answer = {
        "words": found.words,
        "accounts": [{"q": search, **author._asdict()} for search, author in found.accounts],
        "events": [
            {
                "id": link.id,
                "url": request.build_absolute_uri(link.url),
                "headline": headline,
                "mark": mark or None,
            }
            for link, headline, mark in found.events
        ],
    }
    return JsonResponse(answer, json_dumps_params={"ensure_ascii": False})
