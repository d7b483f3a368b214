from django.apps import AppConfig


class SourcesConfig(AppConfig):
    name = "judging.sources"

    def ready(self) -> None:
        import judging.sources.receivers  # noqa: F401
        from judging.queries.signals import candidates_added
        from judging.sources.storage import plan_candidate_checks

        candidates_added.connect(plan_candidate_checks)
