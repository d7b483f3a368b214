from django.apps import AppConfig


class NewsConfig(AppConfig):
    name = "ranking.news"

    def ready(self) -> None:
        from ranking.news import receivers  # noqa: F401
