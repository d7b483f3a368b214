from django.urls import path

from judging.projects import views

app_name = "projects"
urlpatterns = [
    path("team/settings/", views.settings, name="settings"),
    path("team/projects/", views.project_list, name="list"),
    path("team/projects/new/", views.new_project, name="new"),
    path("team/projects/<int:pk>/archive/", views.archive, name="archive"),
    path("team/projects/<int:pk>/delete/", views.delete, name="delete"),
]
