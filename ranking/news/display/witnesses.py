"""Finds an event's first-hand posts, among all that are stored: most of them were never called news."""

from datetime import datetime, timedelta

from django.db.models import Max, Q

from ranking.news.event_words import search_words, telling_stories
from ranking.news.methods.witnesses import SampledReport, Scene
from ranking.news.models import Event, NewsLabel, NewsState, Report
from twitrank.core import sql
from twitrank.core.caching import Cache
from twitrank.posts import index
from twitrank.posts.models import Batch, Post, StoreState
from twitrank.posts.quotes import letters
from twitrank.text.first_hand import first_hand_rules
from twitrank.text.languages import language_by_script

_BEFORE, _AFTER = timedelta(hours=2), timedelta(hours=6)
_FIRST_HOURS = timedelta(hours=3)
_REPORTS_READ = 60
_POSTS_A_WORD = 150  # in the first hours, and again in the rest
_found: Cache[list[int]] = Cache(size=16)


def first_hand_keys(event: Event, end: datetime | None) -> list[int]:
    """Newest first, and of copies only the first."""
    stored = Batch.objects.aggregate(Max("pk"))["pk__max"], StoreState.current().posts
    return _found.get((event.pk, end, stored, NewsState.current().revision), lambda: _find(event, end))


def _find(event: Event, end: datetime | None) -> list[int]:
    leads = telling_stories(event.pk).values("lead")[:_REPORTS_READ]
    rows = Report.objects.filter(pk__in=leads).values_list("post__text", "post__tokens", "parts")
    sample = [SampledReport(text, tokens, parts[-1] if parts else ()) for text, tokens, parts in rows]
    scene, rules = Scene(sample, search_words(event.pk)), first_hand_rules()

    condition, listed = sql.among("id", _candidates(event, end, scene, sample))
    posts = sql.select(
        f"SELECT id, text, tokens, author_location FROM posts_post WHERE {condition} AND repost_of = ''", listed
    )
    posts = sorted(post for post in posts if rules.is_first_hand(post[1]))
    keys = [key for key, *_ in posts]
    own = set(Report.objects.filter(pk__in=keys, story__event=event).values_list("pk", flat=True))
    withheld = _withheld(keys, event)
    first: dict[str, int] = {}
    for key, text, tokens, location in posts:
        if key in own or scene.is_tied(text, tokens, location):
            first.setdefault(letters(text), key)
    return sorted(set(first.values()) - withheld, reverse=True)


def _candidates(event: Event, end: datetime | None, scene: Scene, sample: list[SampledReport]) -> set[int]:
    """The index gives the newest first, so the first hours, whose witnesses matter most, are asked for apart."""
    until = min(event.last_at + _AFTER, end) if end else event.last_at + _AFTER
    turn = min(event.first_at + _FIRST_HOURS, until)
    scopes = [index.Scope(since=event.first_at - _BEFORE, until=turn), index.Scope(since=turn, until=until)]
    languages = {language_by_script(report.text).code for report in sample}
    found: set[int] = set()
    for word in first_hand_rules().words_to_look_for:
        language = language_by_script(word).code
        told = sorted(each for each in scene.words if language_by_script(each).code == language)
        for scope in scopes if told and language in languages else ():
            found.update(index.find([word], told, ["rt"], scope=scope, limit=_POSTS_A_WORD))
    return found


def _withheld(keys: list[int], event: Event) -> set[int]:
    """What editors have hidden, or have taken out of the news."""
    own_hidden = Q(report__story__event=event) if event.hidden else Q(pk__in=[])
    hidden = Post.objects.filter(pk__in=keys, report__story__hidden=True).exclude(own_hidden)
    not_news = NewsLabel.objects.filter(pk__in=keys, is_news=False)
    return {*hidden.values_list("pk", flat=True), *not_news.values_list("pk", flat=True)}
