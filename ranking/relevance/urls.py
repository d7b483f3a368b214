from django.urls import path

from ranking.relevance.views import report

app_name = "relevance"
urlpatterns = [
    path("models/ranker/<int:pk>/", report.report_page, name="report"),
    path("models/comparison/", report.comparison_page, name="comparison"),
]
