"""Events that no editor would put on a front page. On a quiet day they would otherwise fill it."""

from collections.abc import Collection

from django.db.models import Q

from ranking.news.models import Event, Story

_SMALL_FOLLOWING = 10_000
_ENOUGH_FROM_A_SMALL_ACCOUNT = 2.5  # a weight: about that of an outlet's routine post, or of a clear word from a scene
_ENOUGH_DESPITE_DOUBT = 4.0
_SURE = 0.65  # a clarity: the probability of news, less its headline's faults


def slight_events(event_ids: Collection[int]) -> set[int]:
    """Those that rest on one account, and whose every story is doubtful, or is a small account's and weighs little.

    An account whose followers are unknown is not taken for small, since many files give none. An editor's word counts.
    """
    lone = Event.objects.filter(pk__in=event_ids, accounts=1, weight__lt=_ENOUGH_DESPITE_DOUBT, fact_check="", title="")
    is_doubtful = Q(lead__report__clarity__lt=_SURE)
    is_small = Q(lead__followers__lt=_SMALL_FOLLOWING, weight__lt=_ENOUGH_FROM_A_SMALL_ACCOUNT)
    is_slight = Q(is_doubtful | is_small, fact_check="", title="")
    substantial = Story.objects.filter(event__in=lone).exclude(is_slight)
    return set(lone.exclude(pk__in=substantial.values("event")).values_list("pk", flat=True))
