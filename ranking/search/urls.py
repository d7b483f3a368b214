from django.urls import path

from ranking.search.views import api, complete, page

app_name = "search"
urlpatterns = [
    path("search/", page.search_page, name="page"),
    path("api/search", api.search_json, name="json"),
    path("api/complete", complete.completions_json, name="complete"),
]
