from typing import Any

from django.db import connections
from django.db.backends.signals import connection_created
from django.dispatch import receiver

from twitrank.posts import index, vocabulary
from twitrank.posts.signals import posts_stored


@receiver(posts_stored)
def learn_new_words(**_: Any) -> None:
    vocabulary.wake()


@receiver(connection_created)
def prepare_for_the_index(connection: Any, **_: Any) -> None:
    if connection is connections["default"]:
        index.backend().prepare_connection()
