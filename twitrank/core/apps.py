from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.utils import translation

from twitrank.core.connection_settings import tune_planner
from twitrank.core.translation import use_catalog


class CoreConfig(AppConfig):
    name = "twitrank.core"

    def ready(self) -> None:
        use_catalog(translation)
        connection_created.connect(tune_planner)
