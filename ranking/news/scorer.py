"""The live news model, applied to posts as they were when written."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from ranking.learning.learners.naive_bayes import NaiveBayes
from ranking.news.methods.experts import ExpertClassifier
from ranking.news.methods.model import LanguageModel, Prediction
from ranking.news.models import Expert
from ranking.news.starter import STARTER_LANGUAGES
from ranking.registry.kinds import NEWS
from ranking.registry.models import ModelVersion
from ranking.registry.versions import load_live
from twitrank.platforms.records import PostRecord
from twitrank.text.languages import guess_language


class Scorer:
    """A version's models, and the starter for each language that it lacks. With no version, for all."""

    def __init__(self, version: ModelVersion | None = None) -> None:
        saved = version.read_model()["languages"] if version else {}
        self.version: int | None = version.pk if version else None
        self.trained = {language: LanguageModel.load(language, part) for language, part in saved.items()}
        self.models = {language: LanguageModel.untrained(language) for language in STARTER_LANGUAGES} | self.trained
        self._later_posts: dict[int, int] = {}

    def trained_experts(self, language: str) -> ExpertClassifier:
        """For a language in which the version has an Expert."""
        experts = self.trained[language].experts
        assert experts
        return experts

    def catch_up_with_experts(self) -> None:
        """Take in what experts have learned since this was last called. One query if that is nothing."""
        experts = Expert.objects.filter(version=self.version, later_posts__gt=0)
        changed = [
            key for key, posts in experts.values_list("pk", "later_posts") if self._later_posts.get(key) != posts
        ]
        members: dict[str, dict[int, NaiveBayes]] = defaultdict(dict)
        for expert in experts.filter(pk__in=changed):
            as_trained = self.trained_experts(expert.language).ensemble.members[expert.member_index]
            members[expert.language][expert.member_index] = as_trained + NaiveBayes.from_bytes(expert.increment)
            self._later_posts[expert.pk] = expert.later_posts
        for language, replacements in members.items():
            self.models[language] = self.models[language].with_members(replacements)

    def score(self, records: Sequence[PostRecord]) -> list[Prediction | None]:
        """None for a post in a language that has no model. A post's own counts are never read."""
        indices = defaultdict(list)
        for index, record in enumerate(records):
            indices[guess_language(record.text, record.language)].append(index)
        predictions: dict[int, Prediction] = {}
        for language in indices.keys() & self.models.keys():
            found = self.models[language].predict([records[index] for index in indices[language]])
            predictions.update(zip(indices[language], found, strict=True))
        return [predictions.get(index) for index in range(len(records))]


def live_scorer() -> Scorer:
    scorer = load_live(NEWS.key, Scorer)
    if scorer is None:
        return _starter_scorer()
    scorer.catch_up_with_experts()
    return scorer


@cache
def _starter_scorer() -> Scorer:
    return Scorer()
