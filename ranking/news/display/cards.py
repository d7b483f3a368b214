"""A story as readers see it, on a page, in the feed or as JSON."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django.db.models import BigIntegerField

from ranking.news.methods.headline import HeadlineParts, Parts, split_headline
from ranking.news.models import Story
from ranking.news.stories import current_ids
from twitrank.core.filters import web_address
from twitrank.posts.models import Account, Post
from twitrank.text.tokens import STOP_WORDS, tokenize

_SEARCH_WORDS = 4
_LONGEST_SEARCH_WORD = 14
_OPENING_AS_SEARCH = 20  # characters, for a headline that has no words to search by
_SHORT_HEADLINE = 85
_OTHER_REPORTS_READ, _OTHER_REPORTS_SHOWN = 30, 3
_PUNCTUATION = str.maketrans(dict.fromkeys('"“”‘():,;!?@#，。：！？、（）', " "))


@dataclass
class StoryCard:
    story: Story
    headline: HeadlineParts
    parts: Parts
    sources: list[Account]  # of the first few independent reports
    first: Account | None

    @property
    def is_wordy(self) -> bool:
        """Too long for display type. A Chinese character is two letters wide."""
        title = self.headline.title
        return (len(title) + len(title.encode())) / 2 > _SHORT_HEADLINE

    def other_reports(self) -> list[tuple[Post, str]]:
        """How other accounts put it, as posts with their headlines. It costs a query, so only the lead story asks."""
        story = self.story
        others = Post.objects.filter(report__story=story, report__is_repost=False, account__in=self.sources)
        others = others.exclude(account=story.account_key).exclude(report__wording=story.lead.report.wording)
        first = others.select_related("account").order_by("pk")[:_OTHER_REPORTS_READ]
        latest = {post.account_id: post for post in first}
        return [(post, split_headline(post.text).title) for post in latest.values()][:_OTHER_REPORTS_SHOWN]

    @cached_property
    def search_words(self) -> str:
        """Names first, then the deed; the headline's longest words make up for what is missing."""
        names = " ".join([*self.parts.who[:2], *self.parts.where[:1]]).translate(_PUNCTUATION).split()
        words = names[-(_SEARCH_WORDS - 1) :] + self.parts.what[:1]
        if len(words) < _SEARCH_WORDS - 1:
            spare = [word for word in self.headline.title.translate(_PUNCTUATION).split() if word.isalpha()]
            spare = [
                word
                for word in spare
                if len(word) <= _LONGEST_SEARCH_WORD and not STOP_WORDS.issuperset(tokenize(word))
            ]
            words += sorted(spare, key=len, reverse=True)
        distinct = {" ".join(tokenize(word)): word.lstrip("-") for word in words}
        return " ".join(list(distinct.values())[:_SEARCH_WORDS]) or self.headline.title[:_OPENING_AS_SEARCH]

    @property
    def search_url(self) -> str:
        return f"/?{urlencode({'q': self.search_words, 'story': self.story.pk})}"

    def as_json(self, site: str) -> dict[str, Any]:
        story, lead = self.story, self.story.lead
        return {
            "id": story.pk,
            "url": site + story.get_absolute_url(),
            "headline": self.headline.title,
            "mark": story.fact_check or None,
            "pinned": story.pinned_at is not None,
            **self.parts._asdict(),
            "importance": round(story.importance, 4),
            "independent_accounts": story.accounts,
            "posts": story.posts,
            "first_at": story.first_at,
            "last_at": story.last_at,
            "first_by": _account_json(self.first),
            "sources": list(map(_account_json, self.sources)),
            "language": story.language,
            "platforms": list(filter(None, story.platforms.split("|"))),
            "search": self.search_words,
            "post": {
                "id": lead.public_id,
                "platform": lead.platform,
                "created_at": lead.created_at if lead.dated else None,
                "text": lead.text,
                "author": _account_json(lead.account),
                "url": lead.url or None,
                "link": web_address(lead.link) or None,
            },
        }


def load_cards(story_ids: Iterable[int], *, hidden_too: bool = False) -> list[StoryCard]:
    """In the order given, with two queries."""
    story_ids = list(story_ids)
    stories = Story.objects.filter(pk__in=story_ids).select_related("lead__account", "lead__report")
    # Only what no page reads: fetching a field later would fail if its row had gone meanwhile.
    unused = ("lead__tokens", "lead__account__description", "lead__report__opening")
    found = {story.pk: story for story in stories.defer(*unused) if hidden_too or not story.hidden}
    accounts = Account.objects.in_bulk({key for story in found.values() for key in story.sources if key})
    return [
        StoryCard(
            story=story,
            headline=split_headline(story.lead.text),
            parts=Parts(*story.lead.report.parts),
            sources=[accounts[key] for key in story.sources if key in accounts],
            first=accounts.get(story.sources[0]),
        )
        for story in map(found.get, story_ids)
        if story
    ]


def find_card(story_id: int, *, hidden_too: bool = False) -> StoryCard | None:
    """The story's, or that of the story that took it in, even a moment ago."""
    if story_id > BigIntegerField.MAX_BIGINT:
        return None
    cards = load_cards([story_id], hidden_too=hidden_too)
    cards = cards or load_cards(current_ids([story_id]).values(), hidden_too=hidden_too)
    return next(iter(cards), None)


def _account_json(account: Account | None) -> dict[str, str] | None:
    return {"handle": account.handle, "name": account.name, "platform": account.platform} if account else None
