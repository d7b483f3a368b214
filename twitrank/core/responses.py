from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string


def wants_json(request: HttpRequest) -> bool:
    return (
        request.path.startswith("/api/")
        or request.content_type == "application/json"
        or request.headers.get("Accept", "").startswith("application/json")
    )


def problem(request: HttpRequest, status: int, title: str, cause: str) -> HttpResponse:
    """An error page that needs no database, since that may be what failed."""
    if wants_json(request):
        return JsonResponse({"error": cause}, status=status)
    return HttpResponse(render_to_string("problem.html", {"title": title, "cause": cause}), status=status)
