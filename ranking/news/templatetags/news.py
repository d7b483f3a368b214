from typing import Any

from django.template import Context, Library

from ranking.news.models import NewsState
from ranking.news.reading.cards import find_card
from ranking.news.reading.editions import current_edition
from ranking.news.reading.notices import notices_for
from ranking.news.reading.selection import Selection

register = Library()


@register.inclusion_tag("news/_top_stories.html", takes_context=True)
def top_stories(context: Context, state: NewsState) -> dict[str, Any]:
    """The front page's news column. With ?story= it opens with that story, to stand beside its search."""
    request = context["request"]
    edition = current_edition(Selection(), state)
    wanted = request.GET.get("story", "")
    chosen = find_card(int(wanted)) if wanted.isdecimal() and len(wanted) < 19 else None
    return {
        "chosen": chosen,
        "stories": edition.html("news/_column.html", without=chosen.story.pk if chosen else None),
        **notices_for(request, state, edition),
    }


@register.simple_tag
def top_story_words(state: NewsState) -> str:
    """The search for the lead story, or nothing while there is none."""
    return next((card.search_words for card in current_edition(Selection(), state).cards), "")


@register.simple_tag
def news_query(selection: Selection, **changes: Any) -> str:
    return selection.query_string(**changes)
