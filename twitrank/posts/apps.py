from django.apps import AppConfig


class PostsConfig(AppConfig):
    name = "twitrank.posts"

    def ready(self) -> None:
        from twitrank.posts import receivers  # noqa: F401
