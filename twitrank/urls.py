from django.urls import include, path

from twitrank.ops.health import health

urlpatterns = [path("health/", health, name="health")] + [
    path("", include(f"{app}.urls"))
    for app in (
        "ranking.front",
        "judging.imports",
        "ranking.front.golive",
        "judging.desk",
        "ranking.search",
        "ranking.relevance",
        "ranking.news",
        "ranking.registry",
        "judging.queries",
        "judging.sources",
        "twitrank.jobs",
        "twitrank.people",
    )
]

handler400 = "twitrank.ops.error_pages.bad_request"
handler403 = "twitrank.ops.error_pages.forbidden"
handler404 = "twitrank.ops.error_pages.not_found"
handler500 = "twitrank.ops.error_pages.server_error"
