from django.urls import path

from judging.feeds import views

app_name = "feeds"
urlpatterns = [
    path("feeds/", views.feed_list, name="list"),
    path("feeds/presets/", views.add_presets, name="presets"),
    path("feeds/opml/", views.add_listed_feeds, name="opml"),
    path("feeds/files/remove/", views.remove_headlines_file, name="remove_file"),
    path("feeds/<int:pk>/", views.change_feed, name="change"),
]
