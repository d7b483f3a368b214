"""A stand-in for a trained model, so that tests of stories and pages decide for themselves what is news."""

from types import SimpleNamespace

import pytest

from ranking.news.models import Report
from ranking.news.pipeline.steps import catch_up
from ranking.registry.versions import make_live, save_version
from tests.factories import make_posts
from twitrank.core.progress import Progress

FERRY = "Ferry sinks off Karsholm with 40 passengers on board"
FERRY_AGAIN = "Rescue under way after Karsholm ferry sinks, 40 passengers missing"
RATES = "Central bank raises interest rates by half a point"
CHATTER = "lol my cat sat on the toast"
UNSURE = "maybe something happened at the mill"


def unrelated(number):
    return " ".join(f"{word}{number}x" for word in ("mill", "opens", "near", "lake", "town"))


class Newsroom:
    """Calls a post news unless it has the word `rejects`. It doubts "maybe", and finds "major" important."""

    rejects = "lol"
    languages = ("en", "zh")

    def go_live(self):
        version = save_version("news", "default", model={})
        self.version = version.pk
        make_live(version)

    def score(self, records):
        return [self._verdict(record.text) if record.language in ("", *self.languages) else None for record in records]

    def _verdict(self, text):
        probability = 0.05 if self.rejects in text else 0.4 if "maybe" in text else 0.95
        return SimpleNamespace(
            is_news=probability >= 0.5,
            probability=probability,
            importance=0.9 if "major" in text else 0.5,
            value=12.5,
            urgency=0.3,
            reason="deaths" if "kills two" in text else "",
            actors=[word for word in ("Ferry", "Central bank") if word in text],
            behavior=[word for word in ("sinks", "raises") if word in text],
            venues=[word for word in ("Karsholm",) if word in text],
        )

    def work(self):
        return catch_up(Progress())

    def publish(self, *texts, **fields):
        posts = make_posts(*texts, **fields)
        self.work()
        return posts

    def story(self, text, **fields):
        return story_of(self.publish(text, **fields)[0])


def story_of(post):
    report = Report.objects.filter(post=post).select_related("story").first()
    return report and report.story


@pytest.fixture(name="newsroom")
def newsroom_fixture(db, monkeypatch):
    newsroom = Newsroom()
    for module in ("steps", "file_scores"):
        monkeypatch.setattr(f"ranking.news.pipeline.{module}.live_scorer", lambda: newsroom)
    newsroom.go_live()
    return newsroom
