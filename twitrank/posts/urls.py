from django.urls import path

from twitrank.posts import views

app_name = "posts"
urlpatterns = [
    path(f"pictures/<int:post_key>/<int:key>/{size}.jpg", views.picture, {"size": size}) for size in ("small", "large")
]
