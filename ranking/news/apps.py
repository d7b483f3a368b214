from django.apps import AppConfig


class NewsConfig(AppConfig):
    name = "ranking.news"

    def ready(self) -> None:
        from ranking.news import receivers  # noqa: F401
        from ranking.news.training import receivers as training_receivers  # noqa: F401
