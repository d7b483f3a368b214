from django.urls import URLPattern

app_name = "beats"
urlpatterns: list[URLPattern] = []
