from django.apps import AppConfig


class DeskConfig(AppConfig):
    name = "judging.desk"

    def ready(self) -> None:
        from judging.desk import receivers  # noqa: F401
