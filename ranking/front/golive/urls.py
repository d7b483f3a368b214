from django.urls import path

from ranking.front.golive import views

app_name = "golive"
urlpatterns = [path("golive/", views.go_live, name="page")]
