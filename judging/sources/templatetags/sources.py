from typing import Any

from django.template import Library

from judging.queries.models import Query
from judging.sources.budget import dollars, search_estimate
from judging.sources.connections import has_keys, why_unusable
from judging.sources.forms import PLATFORM_CHOICES
from judging.sources.views.queries import results_of
from twitrank.platforms.keywords import Keywords

register = Library()


@register.inclusion_tag("sources/_panel.html")
def query_sources(query: Query) -> dict[str, Any]:
    """For an admin's page about one query: fetch it, follow it, and see what each source brought."""
    return results_of(query) | {
        "sources": [(platform, label, why_unusable(platform)) for platform, label in PLATFORM_CHOICES],
        "demand": Keywords(query.words).demand(),
        "bluesky_searches": has_keys("bluesky"),
        "price": dollars(search_estimate(100)),
    }
