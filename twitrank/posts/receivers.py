from typing import Any

from django.dispatch import receiver

from twitrank.posts import vocabulary
from twitrank.posts.signals import posts_stored


@receiver(posts_stored)
def learn_new_words(**_: Any) -> None:
    vocabulary.wake()
