from django.urls import path

from ranking.news.urls import experts
from ranking.news.views import data, editing, lists, reading

app_name = "news"
urlpatterns = [
    path("news/", reading.news_page, name="page"),
    path("news/changes/", reading.changes, name="changes"),
    path("news/<int:story_id>/", reading.story_page, name="story"),
    path("news/<int:story_id>/edit/", editing.edit_story, name="edit"),
    path("news/posts/<int:key>/", editing.answer_post, name="answer"),
    path("news/decisions/", lists.own_decisions, name="decisions"),
    path("news/decisions/<int:decision_id>/undo/", editing.undo_decision, name="undo"),
    path("news/doubtful/", lists.doubtful_posts, name="doubtful"),
    path("news/hidden/", lists.hidden_stories, name="hidden"),
    path("news/feed.atom", data.atom_feed, name="feed"),
    path("api/news", data.news_json, name="json"),
    *experts.urlpatterns,
]
