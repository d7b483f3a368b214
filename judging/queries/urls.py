from django.urls import path

from judging.queries.views import queries, samples, suggestions

app_name = "queries"
urlpatterns = [
    path("queries/", queries.query_list, name="list"),
    path("queries/new/", queries.new_query, name="new"),
    path("queries/sample/", samples.new_sample, name="sample"),
    path("queries/paste/", queries.paste, name="paste"),
    path("queries/suggested/", suggestions.suggested, name="suggested"),
    path("queries/<int:pk>/", queries.query_page, name="detail"),
    path("queries/<int:pk>/edit/", queries.edit_query, name="edit"),
    path("queries/<int:pk>/draw/", queries.draw_more, name="draw"),
]
