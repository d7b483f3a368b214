from django.urls import path

from ranking.evaluation import views

app_name = "evaluation"
urlpatterns = [
    path("models/evaluation/", views.evaluation_page, name="page"),
    path("models/evaluation/start/<int:project_id>/", views.start, name="start"),
    path("models/evaluation/<int:pk>/delete/", views.delete, name="delete"),
    path("models/evaluation/runs/<int:pk>/remove/", views.remove_run, name="remove_run"),
]
