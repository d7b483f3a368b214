from django.apps import AppConfig


class InboxConfig(AppConfig):
    name = "ranking.inbox"

    def ready(self) -> None:
        from ranking.inbox import receivers  # noqa: F401
