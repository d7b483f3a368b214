"""What a story's own page adds to its card."""

from collections import Counter
from collections.abc import Sequence
from heapq import nlargest
from typing import NamedTuple

from django.db.models import Q

from ranking.news.display.cards import StoryCard, load_cards
from ranking.news.methods.headline import Parts
from ranking.news.methods.members import independent
from ranking.news.models import ImportanceRating, NewsLabel, Report, Story
from ranking.news.stories import as_members, members_of
from twitrank.people.models import User
from twitrank.posts.models import Account, Post

_NEARBY = 400  # reports on either side in time
_RELATED = 5
_LEAST_OVERLAP = 0.12
_SOURCES = 50
_CONTRADICTIONS_READ = 50


class TimelineEntry(NamedTuple):
    post: Post
    role: str  # "first", "independent", "repost", "copy" or "update"
    confirmed_news: bool
    rating: int | None


class StoryTimeline:
    def __init__(self, story: Story) -> None:
        self.story = story
        self.members = members_of({story.pk: story.posts})[story.pk]
        self.reports = independent(self.members) if self.members else []

    def entries(self, keys: Sequence[int], editor: User | None) -> list[TimelineEntry]:
        roles = self._roles(keys)
        labelled, ratings = set(), {}
        if editor:
            labelled = set(NewsLabel.objects.filter(pk__in=keys).values_list("pk", flat=True))
            ratings = dict(ImportanceRating.objects.filter(post__in=keys, editor=editor).values_list("post", "value"))
        posts = Post.objects.filter(pk__in=keys, deleted=False).select_related("account").order_by("pk")
        return [
            TimelineEntry(post, roles.get(post.pk, "update"), post.pk in labelled, ratings.get(post.pk))
            for post in posts
        ]

    def sources(self) -> list[Account]:
        keys = [report.account_key for report in self.reports[:_SOURCES]]
        accounts = Account.objects.in_bulk(list(filter(None, keys)))
        return [accounts[key] for key in keys if key in accounts]

    def parts(self, lead: Parts) -> Parts:
        """The lead post's, and where it names nobody or no place, what the other reports name most."""
        keys = [report.post_id for report in self.reports[:_SOURCES]]
        others = Report.objects.filter(pk__in=keys).values_list("parts", flat=True)
        named = [Counter(word for parts in others for word in parts[index]) for index in range(len(lead))]
        return Parts(*(own or [w for w, _ in counts.most_common(2)] for own, counts in zip(lead, named, strict=True)))

    def conflicting(self) -> list[StoryCard]:
        own = Report.objects.filter(story=self.story)
        links = Q(contradicts__in=own.values("pk")), Q(pk__in=own.values("contradicts"))
        stories = Report.objects.values_list("story", flat=True)
        found = {story for link in links for story in stories.filter(link)[:_CONTRADICTIONS_READ]}
        return load_cards(sorted(found - {self.story.pk})[:_RELATED])

    def related(self) -> list[StoryCard]:
        """Stories of its event and of about the same time that share the most words with this one's lead post."""
        lead = self.story.lead.report
        of_its_event = Story.objects.filter(event=self.story.event_id)
        others = Report.objects.filter(story__in=of_its_event).values_list("story", "terms")
        nearby = [
            *others.filter(pk__lt=lead.pk).order_by("-pk")[:_NEARBY],
            *others.filter(pk__gte=lead.pk).order_by("pk")[:_NEARBY],
        ]
        terms = [(story, set(memoryview(packed).cast("i"))) for story, packed in nearby]
        own = set(memoryview(lead.terms).cast("i"))
        counts = Counter(term for _, theirs in terms for term in own & theirs)
        weights = {term: count**-0.5 for term, count in counts.items()}  # so that "the" counts for little
        overlap: dict[int, float] = {}
        for story, theirs in terms:
            share = sum(weights[term] for term in own & theirs) / (sum(weights.values()) or 1)
            if story != self.story.pk and share >= max(_LEAST_OVERLAP, overlap.get(story, 0)):
                overlap[story] = share
        return load_cards(nlargest(_RELATED, overlap, key=lambda story: overlap[story]))

    def _roles(self, keys: Sequence[int]) -> dict[int, str]:
        members = {member.post_id: member for member in self.members + as_members(Report.objects.filter(pk__in=keys))}
        roles, wordings = {}, set()
        for key, member in sorted(members.items()):
            if member.is_repost:
                roles[key] = "repost"
            else:
                roles[key] = "copy" if member.wording in wordings else "update"
            wordings.add(member.wording)
        for index, report in enumerate(self.reports):
            if not report.is_repost:
                roles[report.post_id] = "independent" if index else "first"
        return roles
