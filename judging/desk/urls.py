from django.urls import path

from judging.desk.views import editor_pages, known, practice, review, rules, stale, sync, team

app_name = "desk"
urlpatterns = [
    path("judge/", editor_pages.start, name="start"),
    path("judge/queries/", editor_pages.queries, name="queries"),
    path("judge/practice/<int:pk>/", practice.practice, name="practice"),
    path("judge/<int:pk>/", editor_pages.one_at_a_time, name="one"),
    path("judge/<int:pk>/list/", editor_pages.as_list, name="list"),
    path("judge/<int:pk>/sync/", sync.sync, name="sync"),
    path("team/", team.agreement, name="agreement"),
    path("team/review/", review.review, name="review"),
    path("team/known/", known.known_grades, name="known"),
    path("team/known/<int:pk>/", known.known_grade, name="known_grade"),
    path("team/reopen/", stale.reopen, name="reopen"),
    path("team/reopen/<int:pk>/undo/", stale.undo_reopening, name="undo_reopening"),
    path("team/queries/", rules.assignments, name="assignments"),
    path("team/queries/<int:pk>/", rules.rules, name="rules"),
    path("team/queries/<int:pk>/close/", rules.close, name="close"),
    path("team/queries/<int:pk>/delete/", rules.delete, name="delete"),
    path("team/queries/<int:pk>/restore/", rules.restore, name="restore"),
    path("team/queries/<int:pk>/purge/", rules.purge, name="purge"),
]
