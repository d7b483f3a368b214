from django.urls import path

from ranking.front import views

app_name = "front"
urlpatterns = [
    path("", views.front_page, name="page"),
    path("setup/", views.setup, name="setup"),
]
