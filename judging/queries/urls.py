from django.urls import path

from judging.queries.views import feeds, queries, suggestions

app_name = "queries"
urlpatterns = [
    path("queries/", queries.query_list, name="list"),
    path("queries/new/", queries.new_query, name="new"),
    path("queries/paste/", queries.paste, name="paste"),
    path("queries/suggested/", suggestions.suggested, name="suggested"),
    path("queries/<int:pk>/", queries.query_page, name="detail"),
    path("queries/<int:pk>/edit/", queries.edit_query, name="edit"),
    path("queries/<int:pk>/draw/", queries.draw_more, name="draw"),
    path("feeds/", feeds.feed_list, name="feeds"),
    path("feeds/presets/", feeds.add_presets, name="presets"),
    path("feeds/files/remove/", feeds.remove_headlines_file, name="remove_file"),
    path("feeds/<int:pk>/", feeds.change_feed, name="change_feed"),
]
