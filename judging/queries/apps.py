from django.apps import AppConfig


class QueriesConfig(AppConfig):
    name = "judging.queries"

    def ready(self) -> None:
        from judging.queries.draws import wake_top_up
        from twitrank.posts.signals import posts_stored

        posts_stored.connect(wake_top_up)
