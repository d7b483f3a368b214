"""A story as readers see it, on a page, in the feed or as JSON."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django.db.models import BigIntegerField

from ranking.news.display.credits import Credit, Sources
from ranking.news.display.past import totals_until
from ranking.news.methods.headline import HeadlineParts, Parts, split_headline
from ranking.news.models import Story
from ranking.news.stories import current_ids
from twitrank.core.filters import web_address
from twitrank.posts.models import Account, Post
from twitrank.text.tokens import STOP_WORDS, tokenize

_SEARCH_WORDS = 4
_LONGEST_SEARCH_WORD = 14
_OPENING_AS_SEARCH = 20  # characters, for a headline that has no words to search by
_PUNCTUATION = str.maketrans(dict.fromkeys('"“”‘():,;!?@#，。：！？、（）', " "))


@dataclass
class StoryCard:
    story: Story
    credit: Credit

    @cached_property
    def headline(self) -> HeadlineParts:
        return HeadlineParts(self.story.title, "") if self.story.title else split_headline(self.story.lead.text)

    @cached_property
    def parts(self) -> Parts:
        return Parts(*self.story.lead.report.parts)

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
        story = self.story
        return {
            "id": story.pk,
            "url": site + story.get_absolute_url(),
            "event": story.event_id,
            "headline": self.headline.title,
            "mark": story.fact_check or None,
            "pinned": story.pinned_at is not None,
            **self.parts._asdict(),
            "importance": round(story.importance, 4),
            "independent_accounts": story.accounts,
            "posts": story.posts,
            "first_at": story.first_at,
            "last_at": story.last_at,
            "first_by": _account_json(self.credit.first),
            "sources": list(map(_account_json, self.credit.named)),
            "language": story.language,
            "platforms": list(filter(None, story.platforms.split("|"))),
            "search": self.search_words,
            "post": post_json(story.lead),
        }


def load_cards(story_ids: Iterable[int], *, hidden_too: bool = False) -> list[StoryCard]:
    """In the order given, with a fixed number of queries."""
    stories = [story for story in load_stories(story_ids) if hidden_too or not story.hidden]
    sources = Sources(stories)
    return [StoryCard(story, sources.credit(story.lead, [story])) for story in stories]


def load_stories(story_ids: Iterable[int], end: datetime | None = None) -> list[Story]:
    """With their lead posts. With `end`, as they stood at that time."""
    story_ids = list(story_ids)
    found = Story.objects.in_bulk(story_ids)
    for story_id, totals in totals_until(end, found.values()).items():
        vars(found[story_id]).update(totals)
    # Only what no page reads: fetching a field later would fail if its row had gone meanwhile.
    unused = ("tokens", "account__description", "report__opening")
    leads = Post.objects.filter(report__isnull=False).select_related("account", "report").defer(*unused)
    lead_of = leads.in_bulk([story.lead_id for story in found.values()])
    stories = [story for story in map(found.get, story_ids) if story and story.lead_id in lead_of]
    for story in stories:
        story.lead = lead_of[story.lead_id]
    return stories


def find_card(story_id: int, *, hidden_too: bool = False) -> StoryCard | None:
    """The story's, or that of the story that took it in, even a moment ago."""
    if story_id > BigIntegerField.MAX_BIGINT:
        return None
    cards = load_cards([story_id], hidden_too=hidden_too)
    cards = cards or load_cards(current_ids([story_id]).values(), hidden_too=hidden_too)
    return next(iter(cards), None)


def post_json(post: Post) -> dict[str, Any]:
    return {
        "id": post.public_id,
        "platform": post.platform,
        "created_at": post.created_at if post.dated else None,
        "text": post.text,
        "author": _account_json(post.account),
        "url": post.url or None,
        "link": web_address(post.link) or None,
    }


def _account_json(account: Account | None) -> dict[str, str] | None:
    return {"handle": account.handle, "name": account.name, "platform": account.platform} if account else None
