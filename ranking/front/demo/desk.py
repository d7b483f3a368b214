"""What the demo's desk has done before a visitor comes: beats, marks and notes."""

from django.contrib.auth.hashers import make_password

from ranking.beats.models import Beat
from ranking.news.decisions import actions, handover
from ranking.news.models import Action, Story
from twitrank.people.models import Role, User

_BEATS = {
    "Fires and explosions": {"words": "fire, wildfire, explosion, blast"},
    "Floods and quakes": {"words": "flood, earthquake, quake"},
    "Transport": {"words": "train, rail, ferry", "exclusions": "@dealsbarrow"},
    "岚川突发": {"words": "台风, 滑坡, 火灾, 地铁", "language": "zh"},
}
_EDITOR = "demo-editor"
_ALERTS_AN_HOUR = 60  # the demo's news comes far faster than a real beat's
_FIRE, _DENIAL = "Investigators trace", "Police deny reports"


def set_up_the_desk() -> None:
    for name, rules in _BEATS.items():
        Beat.objects.create(name=name, shared=True, hourly_cap=_ALERTS_AN_HOUR, **rules)
    editor = User.objects.create(username=_EDITOR, role=Role.EDITOR, password=make_password(None))
    if story := _story(_DENIAL):
        reason = "The police press office and the former mayor’s lawyer both say that there was no arrest."
        actions.decide(story.pk, editor, Action.CONFIRMED, reason=reason, evidence="https://police.example/statement")
    if story := _story(_FIRE):
        handover.add_note(story.event_id, editor, "The hospital says five injured. The talk of chemicals is false.")


def hand_over_to(visitor: User) -> None:
    editor = User.objects.get(username=_EDITOR)
    if visitor.is_editor and (story := _story(_FIRE)):
        handover.assign(story.event_id, editor, visitor.pk, "Please check the cause with the fire service.")


def _story(opening: str) -> Story | None:
    return Story.objects.filter(reports__post__text__startswith=opening).first()
