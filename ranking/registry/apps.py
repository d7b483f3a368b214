from importlib import import_module

from django.apps import AppConfig


class RegistryConfig(AppConfig):
    name = "ranking.registry"

    def ready(self) -> None:
        import_module("ranking.registry.retraining")
