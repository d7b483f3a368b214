from django.apps import AppConfig


class RelevanceConfig(AppConfig):
    name = "ranking.relevance"
