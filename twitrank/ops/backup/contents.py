"""What a backup holds: every model of every TwitRank app, unless its class says otherwise.

in_backups = False       Its rows are never saved: keys, one-time links.
outlives_restore = True  A restore keeps the rows that the site has. Such a model has no foreign keys.
id_counter = "field"     Its one row, whose id is 1, counts ids in this field. A restore never lowers it.
"""

from django.apps import apps
from django.apps.registry import Apps
from django.db.models import Model

_PACKAGES = ("twitrank", "judging", "ranking")


def own_apps() -> set[str]:
    return {app.label for app in apps.get_app_configs() if app.name.partition(".")[0] in _PACKAGES}


def own_models(registry: Apps = apps) -> list[type[Model]]:
    labels = own_apps()
    return [model for model in registry.get_models(include_auto_created=True) if model._meta.app_label in labels]


def saved_models() -> list[type[Model]]:
    return [model for model in own_models() if getattr(model, "in_backups", True)]


def kept_models() -> list[type[Model]]:
    return [model for model in own_models() if getattr(model, "outlives_restore", False)]
