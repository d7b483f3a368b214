from django.apps import AppConfig


class RelevanceConfig(AppConfig):
    name = "ranking.relevance"

    def ready(self) -> None:
        from ranking.relevance import receivers  # noqa: F401
