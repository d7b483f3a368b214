from django.urls import path

from judging.exchange import views

app_name = "exchange"
urlpatterns = [
    path("team/exchange/", views.judgments, name="judgments"),
    path("team/exchange/<str:name>", views.download, name="download"),
]
