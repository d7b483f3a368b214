from django.apps import AppConfig
from django.utils import translation

from twitrank.core.translation import use_catalog


class CoreConfig(AppConfig):
    name = "twitrank.core"

    def ready(self) -> None:
        use_catalog(translation)
