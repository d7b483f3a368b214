from django.apps import AppConfig


class BeatsConfig(AppConfig):
    name = "ranking.beats"

    def ready(self) -> None:
        from ranking.beats import receivers  # noqa: F401
