"""Follows new posts, and headlines as they come and go."""

from collections.abc import Sequence
from typing import Any

from django.dispatch import receiver

from judging.feeds.signals import headlines_removed, news_stored
from judging.queries import tasks
from judging.queries.draws import wake_top_up
from judging.queries.models import Suggestion
from twitrank.core.translation import gettext_lazy
from twitrank.jobs.queue import enqueue
from twitrank.posts.signals import posts_erased, posts_stored


@receiver(posts_stored)
def top_up_queries(**_: Any) -> None:
    wake_top_up()


@receiver(news_stored)
def suggest_queries(**_: Any) -> None:
    enqueue(tasks.suggest, title=gettext_lazy("Suggest queries from headlines"), key="suggest")


@receiver(headlines_removed)
def drop_empty_suggestions(**_: Any) -> None:
    """One that an admin has edited or decided on stays."""
    Suggestion.objects.filter(state=Suggestion.State.OPEN, edited=False, headlines=None, event=None).delete()


@receiver(posts_erased)
def drop_suggestions_of_erased_posts(keys: Sequence[int], **_: Any) -> None:
    """If the event has other posts, it is worded again from those."""
    Suggestion.objects.filter(state=Suggestion.State.OPEN, edited=False, post__in=keys).delete()
