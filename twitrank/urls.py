from django.urls import include, path

from twitrank.health import health

urlpatterns = [path("health/", health, name="health")] + [
    path("", include(f"{app}.urls"))
    for app in (
        "ranking.front",
        "ranking.front.imports",
        "ranking.front.golive",
        "judging.desk",
        "ranking.relevance",
        "ranking.news",
        "ranking.registry",
        "judging.queries",
        "judging.sources",
        "twitrank.jobs",
        "twitrank.people",
    )
]

handler400 = "twitrank.error_pages.bad_request"
handler403 = "twitrank.error_pages.forbidden"
handler404 = "twitrank.error_pages.not_found"
handler500 = "twitrank.error_pages.server_error"
