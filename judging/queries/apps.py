from django.apps import AppConfig


class QueriesConfig(AppConfig):
    name = "judging.queries"

    def ready(self) -> None:
        from judging.queries import receivers  # noqa: F401
