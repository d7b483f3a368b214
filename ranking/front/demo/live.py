"""The posts that keep coming while the demo runs: one incident after another, each time in another town."""

from datetime import timedelta
from itertools import chain, zip_longest
from typing import NamedTuple

from django.utils import timezone

from ranking.front.demo.desk import hand_over_to
from ranking.front.demo.drawings import draw_pictures
from ranking.front.demo.script import DEMO_LANGUAGES, Cast, fiction
from twitrank.core.progress import Progress
from twitrank.core.translation import gettext
from twitrank.jobs.queue import RunAgain
from twitrank.people.models import User
from twitrank.posts.store import store

_SECONDS_BETWEEN_POSTS = 10
_SECONDS_BETWEEN_LOOKS = 2


class _Line(NamedTuple):
    language: str
    towns: list[str]
    handle: str
    text: str


def release_next(progress: Progress) -> None:
    """It begins when somebody has signed in, so that the first alert reaches them."""
    visitor = User.objects.exclude(last_login=None).first()
    if visitor is None:
        raise RunAgain(timezone.now() + timedelta(seconds=_SECONDS_BETWEEN_LOOKS), "Waiting for a visitor.")
    released = progress.checkpoint.get("released", 0)
    if not released:
        hand_over_to(visitor)
    language, handle, text = _line(released)
    post = Cast(language, timezone.now()).post(f"live-{released}", handle, text, age=timedelta(), reposts=0)
    draw_pictures([post])
    store([post])
    progress.checkpoint["released"] = released + 1
    progress.save_checkpoint()
    raise RunAgain(
        timezone.now() + timedelta(seconds=_SECONDS_BETWEEN_POSTS), gettext("Waiting to release the next post.")
    )


def _line(number: int) -> tuple[str, str, str]:
    """Its language, its author and its text."""
    lines: list[_Line] = []
    for incidents in zip_longest(*map(_incidents, DEMO_LANGUAGES), fillvalue=[]):
        lines += chain(*incidents)
    turn, place = divmod(number, len(lines))
    language, towns, handle, text = lines[place]
    return language, handle, text.replace("{town}", towns[turn % len(towns)])


def _incidents(language: str) -> list[list[_Line]]:
    """Each has the towns in an order of its own, so that no two are in one town at once."""
    (_, listed), *rows = fiction(language, "live")
    towns = listed.split("/")
    incidents: list[list[_Line]] = []
    for first, *cells in rows:
        if first.startswith("="):
            incidents.append([])
            towns = towns[1:] + towns[:1]
        else:
            incidents[-1].append(_Line(language, towns, first, cells[0]))
    return incidents
