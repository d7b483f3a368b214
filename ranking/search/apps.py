from django.apps import AppConfig


class SearchConfig(AppConfig):
    name = "ranking.search"

    def ready(self) -> None:
        from ranking.search import receivers  # noqa: F401
