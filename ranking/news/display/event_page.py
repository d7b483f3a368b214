"""What an event's own page shows. It is kept in this process until the event changes."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from typing import NamedTuple

from django.core.paginator import Page, Paginator
from django.db.models import Q, QuerySet
from django.template.loader import render_to_string
from django.utils import timezone

from ranking.news.display.contenders import read_contenders
from ranking.news.display.developments import card_outline, page_outline
from ranking.news.display.event_cards import EventCard, cards_from
from ranking.news.display.event_tabs import credited_pictures, find_pictures, first_hand_posts
from ranking.news.display.fragments import Fragments, this_minute
from ranking.news.display.samples import STANDS_APART, sample_stories, stories_of
from ranking.news.display.selection import Selection
from ranking.news.display.volume import volume_chart
from ranking.news.display.witnesses import first_hand_keys
from ranking.news.methods.figures import FigureReport, changing_figures
from ranking.news.models import Event, Report
from ranking.news.models.stories import NEW_WORDING
from ranking.news.outlets import is_widely_followed, outlets_among
from twitrank.core import sql
from twitrank.core.caching import Cache, reader_locale
from twitrank.core.translation import gettext_lazy
from twitrank.posts.keys import key_range, time_of
from twitrank.posts.models import Account, Post
from twitrank.posts.pictures.display import are_shown
from twitrank.posts.quoted_posts import attach_quoted_posts
from twitrank.text.languages.rules import Toll

TABS = ("first-hand", "pictures")

_POSTS_A_PAGE, _PICTURES_A_PAGE = 20, 24
_OUTLETS_NAMED, _OTHERS_NAMED = 20, 6
_FIGURES_SHOWN = 6  # the last, of each toll
_TOLL_NAMES = {
    Toll.DEAD: gettext_lazy("Dead"),
    Toll.INJURED: gettext_lazy("Injured"),
    Toll.MISSING: gettext_lazy("Missing"),
    Toll.EVACUATED: gettext_lazy("Evacuated"),
    Toll.HOMES_DESTROYED: gettext_lazy("Homes destroyed"),
    Toll.WITHOUT_POWER: gettext_lazy("Without power"),
    Toll.CASES: gettext_lazy("Cases"),
}
_pages: Cache["EventPage"] = Cache(size=32)  # those of a whole news page


class Source(NamedTuple):
    account: Account
    first_at: datetime


class Sourcing(NamedTuple):
    """The accounts that reported in words of their own: the first few of each kind, and their numbers."""

    outlets: list[Source]
    outlet_count: int
    others: list[Source]
    other_count: int


class FigureStep(NamedTuple):
    value: int
    post: Post  # the first to give it, with its report


class FoldedPost(NamedTuple):
    post: Post  # with its report and story
    copies: int
    by_outlet: bool


@dataclass
class EventPage(Fragments):
    """The event as it stands, or stood at the end of the selection's day. Each part is read when first asked for."""

    event: Event
    selection: Selection

    @property
    def end(self) -> datetime | None:
        return self.selection.end

    @cached_property
    def card(self) -> EventCard | None:
        """With all the developments. There is none before the event's first story."""
        event, end = self.event, self.end
        contenders = read_contenders(sample_stories([event], end, whole_course=True), end, self._outlets).get(event.pk)
        if not contenders:
            return None
        for_the_card = set(sample_stories([event], end).values_list("pk", flat=True))
        on_the_card = card_outline([each for each in contenders if each.facts.id in for_the_card] or contenders)
        return next(iter(cards_from({event: page_outline(contenders, on_the_card)}, end, self._outlets)), None)

    @cached_property
    def day(self) -> date:
        return timezone.localdate(self.event.developed_at)

    @cached_property
    def figures(self) -> dict[str, list[FigureStep]]:
        """Each toll's values, oldest first."""
        rows = self._reports(~STANDS_APART).filter(NEW_WORDING, figures__isnull=False, is_repost=False).order_by("pk")
        reports: dict[tuple, FigureReport] = {}  # an account that repeats itself confirms nothing
        for key, account, followers, figures in rows.values_list("pk", "account_key", "post__followers", "figures"):
            trusted = account in self._outlets or is_widely_followed(followers)
            report = FigureReport(key, time_of(key), figures or {}, trusted)
            reports.setdefault((account or key, *report.figures.items()), report)
        tolls = {
            _TOLL_NAMES[toll]: course[-_FIGURES_SHOWN:] for toll, course in changing_figures(reports.values()).items()
        }
        keys = [figure.first.post_id for course in tolls.values() for figure in course]
        posts = Post.objects.select_related("account", "report").in_bulk(keys)
        return {
            toll: [FigureStep(value, posts[first.post_id]) for value, first in course if first.post_id in posts]
            for toll, course in tolls.items()
        }

    @cached_property
    def sourcing(self) -> Sourcing:
        first_posts: dict[int, int] = {}
        for key, wording, account, is_repost in self._rows:
            if account and not is_repost and (key == wording or account in self._outlets):
                first_posts.setdefault(account, key)
        outlets = [account for account in first_posts if account in self._outlets]
        others = [account for account in first_posts if account not in self._outlets]
        accounts = Account.objects.in_bulk(outlets[:_OUTLETS_NAMED] + others[:_OTHERS_NAMED])

        def named(keys: list[int]) -> list[Source]:
            return [Source(accounts[key], time_of(first_posts[key])) for key in keys if key in accounts]

        return Sourcing(named(outlets), len(outlets), named(others), len(others))

    @cached_property
    def chart(self) -> str:
        return volume_chart([key for key, _, _, _ in self._rows])

    def posts_html(self, number: int) -> str:
        """A page of the `wordings`."""

        def render() -> str:
            page = self.wordings.page(number)
            context = {"shown": self, "page": page, "posts": self._folded_posts(page)}
            return render_to_string("news/event/_posts.html", context)

        return self._html.get(number, render)

    def tab_html(self, tab: str, asked_page: str | None) -> str:
        """Never kept: witnesses come and go without any change to the event."""
        witnesses = first_hand_keys(self.event, self.end)
        if tab == "pictures":
            gallery = Paginator(find_pictures(self._reports(), witnesses), _PICTURES_A_PAGE).get_page(asked_page)
            context = {"page": gallery, "items": credited_pictures(gallery), "are_shown": are_shown()}
        else:
            page = Paginator(witnesses, _POSTS_A_PAGE).get_page(asked_page)
            context = {"page": page, "items": first_hand_posts(page)}
        return render_to_string(f"news/event/_{tab.replace('-', '_')}.html", context | {"shown": self, "tab": tab})

    def _folded_posts(self, page: Page) -> list[FoldedPost]:
        posts = Post.objects.select_related("account", "report__story").in_bulk([key for key, _ in page])
        attach_quoted_posts(posts.values())
        return [
            FoldedPost(posts[key], copies, posts[key].account_id in self._outlets)
            for key, copies in page
            if key in posts
        ]

    @cached_property
    def wordings(self) -> Paginator:
        """Newest first, each as the key of its first post and its number of copies."""
        counts = Counter(wording for _, wording, _, _ in self._rows)
        first = {wording: key for key, wording, _, _ in reversed(self._rows)}
        first |= {wording: key for key, wording, _, is_repost in reversed(self._rows) if not is_repost}
        folded = sorted(((key, counts[wording] - 1) for wording, key in first.items()), reverse=True)
        return Paginator(folded, _POSTS_A_PAGE)

    @cached_property
    def _rows(self) -> list[tuple[int, int, int | None, bool]]:
        """Plain SQL and tuples, since there is one for every post."""
        rows = self._reports().values_list("pk", "wording", "account_key", "is_repost")
        return sorted(sql.select(*rows.query.sql_with_params()))

    @cached_property
    def _outlets(self) -> set[int]:
        return outlets_among(Account.objects.filter(pk__in=self._reports().values("account_key")))

    def _reports(self, *of_stories: Q) -> QuerySet[Report]:
        reports = Report.objects.filter(story__in=stories_of(self.event, self.end).filter(*of_stories))
        return reports.filter(pk__lte=key_range(None, self.end)[1]) if self.end else reports


def current_page(event: Event, until: date | None) -> EventPage:
    selection = Selection(until=until if until and until < timezone.localdate(event.last_at) else None)
    return _pages.get(
        (event.pk, event.changed_at, selection, this_minute(), reader_locale()), lambda: EventPage(event, selection)
    )
