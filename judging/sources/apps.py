from django.apps import AppConfig


class SourcesConfig(AppConfig):
    name = "judging.sources"

    def ready(self) -> None:
        from judging.queries.candidates import candidates_added
        from judging.sources.storage import watch_candidates

        candidates_added.connect(watch_candidates)
