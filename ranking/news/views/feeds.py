"""The news for feed readers and scripts. All take the news page's parameters."""

import re

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import format_html
from django.views.decorators.http import conditional_page, require_safe

from ranking.news.display.cards import StoryCard
from ranking.news.display.listings import Listing, event_listing, story_listing
from ranking.news.display.selection import ORDERS, Selection
from ranking.news.models.stories import with_mark
from twitrank.core.translation import gettext
from twitrank.people.access import reader_data

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@reader_data
@require_safe
@conditional_page
def news_json(request: HttpRequest) -> JsonResponse:
    return _page_json(request, "stories", story_listing(Selection.of(request)))


@reader_data
@require_safe
@conditional_page
def events_json(request: HttpRequest) -> JsonResponse:
    return _page_json(request, "events", event_listing(Selection.of(request)))


@reader_data
@require_safe
@conditional_page
def atom_feed(request: HttpRequest) -> HttpResponse:
    selection, site = Selection.of(request), _site(request)
    feed = Atom1Feed(
        title=_xml(f"TwitRank: {selection.beat.name if selection.beat else str(ORDERS[selection.order]).lower()}"),
        link=site + selection.address(),
        description="",
        author_name="TwitRank",
        feed_url=f"{site}{request.path}{selection.query_string()}",  # never with the token
    )
    for card in story_listing(selection).cards:
        story = card.story
        feed.add_item(
            title=_xml(with_mark(card.headline.title, story.fact_check)),
            link=site + story.get_absolute_url(),
            unique_id=site + story.get_absolute_url(),
            description=_xml(_summary(card)),
            author_name=_xml(str(story.lead.account or "")) or None,
            pubdate=story.first_at,
            updateddate=story.changed_at,
            categories=[story.fact_check] if story.fact_check else [],
        )
    return HttpResponse(feed.writeString("utf-8"), content_type=feed.content_type)


def _page_json(request: HttpRequest, name: str, listing: Listing) -> JsonResponse:
    selection, site = listing.selection, _site(request)
    following = selection.query_string(page=selection.page + 1, token=request.GET.get("token") or None)
    answer = {
        name: [card.as_json(site) for card in listing.cards],
        "next": site + request.path + following if listing.page.has_more else None,
    }
    return JsonResponse(answer, json_dumps_params={"ensure_ascii": False})


def _site(request: HttpRequest) -> str:
    return request.build_absolute_uri("/").rstrip("/")


def _summary(card: StoryCard) -> str:
    """Atom's summary is HTML, so the post's text is escaped to stay text."""
    lead = card.story.lead
    summary = format_html("<p>{}</p>", lead.text)
    if card.story.accounts > 1:
        first = gettext("; first by {first}", first=card.credit.first) if card.credit.first else ""
        summary += format_html(gettext("<p>Reported by {} independent accounts{}.</p>"), card.story.accounts, first)
    if lead.url:
        summary += format_html(gettext('<p><a href="{}">The original on {}</a></p>'), lead.url, lead.platform_name)
    return summary


def _xml(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)
