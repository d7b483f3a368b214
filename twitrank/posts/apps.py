from typing import Any

from django.apps import AppConfig


class PostsConfig(AppConfig):
    name = "twitrank.posts"

    def ready(self) -> None:
        from twitrank.core.signals import rows_restored

        rows_restored.connect(erase_what_was_deleted_since)


def erase_what_was_deleted_since(**signal: Any) -> None:
    """A backup may hold posts whose tombstones are newer than it."""
    from twitrank.core.progress import Progress
    from twitrank.posts.erasure import erase_all_deleted

    erase_all_deleted(Progress())
