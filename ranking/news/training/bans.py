"""A ban holds from the next training on, and no model that learned from a banned expert goes live after it."""

from collections import defaultdict

from ranking.news.models import Expert
from ranking.registry.models import ModelVersion


def banned_experts(version: ModelVersion) -> dict[str, str]:
    """Their names, by language."""
    names = defaultdict(list)
    banned = Expert.objects.filter(version=version, account__expert_choice__pinned=False)
    for expert in banned.select_related("account").defer("lesson").order_by("language", "place"):
        names[expert.language].append(str(expert.account))
    return {language: ", ".join(each) for language, each in names.items()}
