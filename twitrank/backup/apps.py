from django.apps import AppConfig


class OpsConfig(AppConfig):
    name = "twitrank.backup"
    label = "ops"
