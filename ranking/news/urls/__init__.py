from django.urls import path

from ranking.news.urls import experts
from ranking.news.views import data, editing, reading

app_name = "news"
urlpatterns = [
    path("news/", reading.news_page, name="page"),
    path("news/changes/", reading.changes, name="changes"),
    path("news/<int:story_id>/", reading.story_page, name="story"),
    path("news/<int:story_id>/edit/", editing.edit_story, name="edit"),
    path("news/posts/<int:key>/", editing.mark_post, name="mark"),
    path("news/doubtful/", editing.doubtful_posts, name="doubtful"),
    path("news/hidden/", editing.hidden_stories, name="hidden"),
    path("news/feed.atom", data.atom_feed, name="feed"),
    path("api/news", data.news_json, name="json"),
    *experts.urlpatterns,
]
