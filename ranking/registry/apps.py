from django.apps import AppConfig


class RegistryConfig(AppConfig):
    name = "ranking.registry"

    def ready(self) -> None:
        from ranking.registry import receivers  # noqa: F401
