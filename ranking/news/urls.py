from django.urls import path

from ranking.news.models import Scope
from ranking.news.views import (
    accounts,
    changes,
    decisions,
    editor_lists,
    event_tools,
    events,
    experts,
    feeds,
    report,
    stories,
)

app_name = "news"
urlpatterns = [
    path("news/", events.news_page, name="page"),
    path("news/changes/", changes.changes, name="changes"),
    path("news/events/<int:event_id>/", events.event_page, name="event"),
    path("news/<int:story_id>/", stories.story_page, name="story"),
    path("news/<int:number>/edit/", decisions.edit, {"scope": Scope.STORY}, name="edit"),
    path("news/events/<int:number>/edit/", decisions.edit, {"scope": Scope.EVENT}, name="edit_event"),
    path("news/events/<int:event_id>/merge/", event_tools.merge_page, name="merge_event"),
    path("news/events/<int:event_id>/split/", event_tools.split_page, name="split_event"),
    path("queries/from-event/<int:event_id>/", event_tools.make_query, name="event_query"),
    path("news/posts/<int:key>/", decisions.answer_post, name="answer"),
    path("news/decisions/", editor_lists.own_decisions, name="decisions"),
    path("news/decisions/<int:decision_id>/undo/", decisions.undo_decision, name="undo"),
    path("news/doubtful/", editor_lists.doubtful_posts, name="doubtful"),
    path("news/hidden/", editor_lists.hidden_stories, name="hidden"),
    path("accounts/<int:account_id>/", accounts.account_page, name="account"),
    path("news/feed.atom", feeds.atom_feed, name="feed"),
    path("api/news", feeds.news_json, name="json"),
    path("api/events", feeds.events_json, name="events_json"),
    path("experts/", experts.experts_page, name="experts"),
    path("experts/choose/", experts.choose_expert, name="choose_expert"),
    path("experts/parameters/", experts.parameters_page, name="expert_parameters"),
    path("experts/report/", report.report_page, name="report"),
    path("experts/report/<int:version_id>/", report.report_page, name="report"),
]
