from django.urls import path

from ranking.relevance.views import api, report, search

app_name = "relevance"
urlpatterns = [
    path("search/", search.search_page, name="search"),
    path("api/search", api.search_json, name="api"),
    path("models/ranker/<int:pk>/", report.report_page, name="report"),
    path("models/comparison/", report.comparison_page, name="comparison"),
]
