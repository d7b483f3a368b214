from typing import Any

from django.dispatch import receiver

from twitrank.ops.signals import web_starting
from twitrank.posts.models import Post


@receiver(web_starting)
def warm_up(**_: Any) -> None:
    """One search loads the word frequencies, the ranker, the dictionaries and the templates."""
    from django.template.loader import get_template

    from ranking.search.forms import Search
    from ranking.search.listing import listing
    from ranking.search.results import ranked
    from twitrank.text.characters import simplified
    from twitrank.text.words import is_in_dictionary

    if newest := Post.objects.exclude(tokens="").order_by("-pk").values_list("tokens", flat=True).first():
        listing(ranked(Search.of(" ".join(newest.split()[:2])), 1), 1)
        is_in_dictionary("a")
        simplified("體")
        get_template("search/search.html")
