"""Posts as the desk shows them. A card holds nothing of the model's score, or of what other editors said."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from django.template.loader import render_to_string

from judging.desk.models import Answer, Editor
from judging.desk.scale import scale_of
from judging.projects.wording import Level
from judging.queries.models import Candidate, Query
from twitrank.core.instances import by_key
from twitrank.core.sql import placeholders, select
from twitrank.core.translation import gettext
from twitrank.posts.models import Account, Post
from twitrank.posts.quoted_posts import attach_quoted_posts
from twitrank.text.tokens import query_terms

# Plain SQL, because this runs for every key that an editor presses and the ORM takes longer than the database.
_OWN_ANSWERS = """
    SELECT candidate_id, kind, grade, note FROM desk_answer
    WHERE candidate_id IN ({}) AND editor_id = %s AND stands AND NOT decides
"""


@dataclass
class CandidateCard:
    candidate: Candidate
    answer: str = ""  # see Answer.choice
    note: str = ""

    @cached_property
    def html(self) -> str:
        query = self.candidate.query
        terms = () if query.project.labels_news else query_terms(query.words)
        context = {"card": self, "post": self.candidate.post, "terms": terms, "blind": query.project.hides_authors}
        return render_to_string("desk/_card.html", context)

    @property
    def scale(self) -> tuple[Level, ...]:
        return scale_of(self.candidate.query)

    @property
    def after_event(self) -> str:
        post, start = self.candidate.post, self.candidate.query.event_time
        if not (start and post.dated) or self.candidate.query.project.labels_news:
            return ""
        hours = (post.created_at - start).total_seconds() / 3600
        span = _duration(abs(hours))
        return (
            gettext("{span} before the start", span=span) if hours < 0 else gettext("{span} after the start", span=span)
        )


def _duration(hours: float) -> str:
    if hours < 1.5:
        return gettext("{minutes:.0f} min", minutes=hours * 60)
    return gettext("{hours:.0f} h", hours=hours) if hours < 48 else gettext("{days:.0f} days", days=hours / 24)


def cards_for(editor: Editor, query: Query, keys: Sequence[int]) -> list[CandidateCard]:
    if not keys:
        return []
    found = {candidate.pk: CandidateCard(candidate) for candidate in _with_posts(query, keys)}
    attach_quoted_posts([card.candidate.post for card in found.values()])
    for key, kind, grade, note in select(_OWN_ANSWERS.format(placeholders(keys)), [*keys, editor.pk]):
        if card := found.get(key):
            card.answer, card.note = Answer(kind=kind, grade=grade).choice, note
    return [found[key] for key in keys if key in found]


def _with_posts(query: Query, keys: Sequence[int]) -> list[Candidate]:
    candidates = [each for each in by_key(Candidate, keys).values() if each.query_id == query.pk]
    posts = by_key(Post, [candidate.post_id for candidate in candidates])
    accounts = by_key(Account, {post.account_id for post in posts.values() if post.account_id})
    for post in posts.values():
        post.account = accounts.get(post.account_id or 0)
    candidates = [candidate for candidate in candidates if candidate.post_id in posts]  # or it has just been removed
    for candidate in candidates:
        candidate.query, candidate.post = query, posts[candidate.post_id]
    return candidates
