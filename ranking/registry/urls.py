from django.urls import path

from ranking.registry import views

app_name = "registry"
urlpatterns = [
    path("models/", views.models_page, name="models"),
    path("models/train/", views.train, name="train"),
    path("models/projects/", views.choose_projects, name="choose_projects"),
    path("models/starter/", views.use_starter, name="use_starter"),
    path("models/<int:pk>/live/", views.go_live, name="go_live"),
    path("models/<int:pk>/delete/", views.delete, name="delete"),
]
