"""The stories that a reader's words find."""

from dataclasses import replace

from ranking.news.models import Report
from twitrank.posts import index
from twitrank.text.syntax import SearchText

_ENOUGH_EVENTS = 250


def matching_stories(
    text: SearchText, scope: index.Scope, *, posts_a_round: int = 4000, rounds: int = 5
) -> dict[int, int]:
    """The stories that have a post with every word, newest first, each with its event.

    There are several rounds so that a flood of copies does not hide what came before it.
    """
    wanted = [*text.terms, *(phrase.tokens for phrase in text.phrases)]
    excluded = [phrase.tokens for phrase in text.excluded]
    found: dict[int, int] = {}
    for _ in range(rounds):
        keys = index.find(wanted, none_of=excluded, scope=scope, limit=posts_a_round)
        reports = Report.objects.filter(pk__in=keys, story__hidden=False).order_by("-pk")
        found.update(reports.values_list("story", "story__event"))
        if len(keys) < posts_a_round or len(set(found.values())) >= _ENOUGH_EVENTS:
            break
        scope = replace(scope, before=keys[-1])
    return found
