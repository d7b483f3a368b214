from collections.abc import Sequence
from typing import Any

from django.dispatch import receiver

from ranking.inbox.models import Item
from twitrank.posts.signals import posts_erased


@receiver(posts_erased)
def forget_quoted_posts(keys: Sequence[int], **kwargs: Any) -> None:
    Item.objects.filter(post__in=keys).delete()
