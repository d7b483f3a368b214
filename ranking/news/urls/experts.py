from django.urls import path

from ranking.news.views import experts, report

urlpatterns = [
    path("experts/", experts.experts_page, name="experts"),
    path("experts/choose/", experts.choose_expert, name="choose_expert"),
    path("experts/parameters/", experts.parameters_page, name="expert_parameters"),
    path("experts/report/", report.report_page, name="report"),
    path("experts/report/<int:version_id>/", report.report_page, name="report"),
]
