from django.urls import include, path

urlpatterns = [
    path("", include(f"{app}.urls"))
    for app in (
        "ranking.front",
        "judging.imports",
        "ranking.front.golive",
        "judging.exchange",
        "judging.desk",
        "ranking.search",
        "ranking.relevance",
        "ranking.news",
        "ranking.beats",
        "ranking.evaluation",
        "ranking.inbox",
        "ranking.registry",
        "judging.queries",
        "judging.feeds",
        "judging.projects",
        "judging.sources",
        "twitrank.ops",
        "twitrank.posts",
        "twitrank.jobs",
        "twitrank.people",
    )
]

handler400 = "twitrank.ops.views.error_pages.bad_request"
handler403 = "twitrank.ops.views.error_pages.forbidden"
handler404 = "twitrank.ops.views.error_pages.not_found"
handler500 = "twitrank.ops.views.error_pages.server_error"
