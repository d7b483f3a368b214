from django.urls import path

from ranking.beats.views import board, briefing, editing, reading

app_name = "beats"
urlpatterns = [
    path("beats/", board.board_page, name="board"),
    path("beats/columns/", board.columns, name="columns"),
    path("beats/new/", editing.new_beat, name="new"),
    path("beats/preview/", editing.preview_beat, name="preview"),
    path("beats/<int:beat_id>/", reading.beat_page, name="page"),
    path("beats/<int:beat_id>/choices/", reading.choose, name="choose"),
    path("beats/<int:beat_id>/edit/", editing.edit_beat, name="edit"),
    path("beats/<int:beat_id>/remove/", editing.remove_beat, name="remove"),
    path("briefing/", briefing.briefing_page, name="briefing"),
]
