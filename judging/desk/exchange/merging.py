"""Adds imported answers to those that a query has, so that importing the same file again changes nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from django.db import transaction

from judging.desk.answering import ANSWER_COLUMNS
from judging.desk.exchange.records import Judgment
from judging.desk.models import Answer, Editor
from judging.desk.settling import settle
from judging.queries.models import Query
from twitrank.sql import chunks, insert_rows, stamp, update_rows

UNNAMED_EDITOR = "imported"
_GROUPS_A_TRANSACTION = 300


class Entry(NamedTuple):
    """What makes an answer the same answer."""

    editor: int
    kind: str
    grade: int | None
    note: str
    at: datetime | None


class Slot(NamedTuple):
    """Where one answer stands: a candidate and an editor or, without an editor, the candidate's decision."""

    candidate: int
    editor: int | None


class Editors(dict[tuple[str, bool], int]):
    """Editors' keys by name and model-labelled mark. This site's own pseudonyms lead back to their editors."""

    def __missing__(self, who: tuple[str, bool]) -> int:
        name, model_labelled = who
        known = Editor.objects.filter(pseudonym=name, model_labelled=model_labelled).first()
        self[who] = (known or Editor.named(name[:150], model_labelled)).pk
        return self[who]


def merge_answers(query: Query, by_post: Mapping[int, Sequence[Judgment]], editors: Editors) -> Counter[str]:
    """Returns how many answers were "added", "replaced" another, were "known", or were "older" than what stands."""
    groups = defaultdict(list)
    for candidate, post, copy_key, grade in query.candidates.values_list("pk", "post", "copy_key", "grade"):
        if answers := [judgment for judgment in by_post.get(post, ()) if judgment.kind]:
            groups[copy_key].append((candidate, grade, answers))
    tally = Counter[str]()
    for copy_keys in chunks(groups, _GROUPS_A_TRANSACTION):
        slots = defaultdict(list)
        for copy_key in copy_keys:
            for candidate, grade, answers in groups[copy_key]:
                if (
                    grade is not None
                    and len(answers) == 1
                    and not answers[0].editor
                    and answers[0].grade == grade
                    and not answers[0].note
                ):
                    tally["known"] += 1  # the site's own qrels, come back: no second opinion
                    continue
                for editor, judgment in _signed(answers, editors):
                    slots[Slot(candidate, None if judgment.decides else editor)].append((editor, judgment))
        with transaction.atomic():
            query.lock()
            _write(slots, tally)
            settle(query, copy_keys)
    return tally


def _signed(answers: Sequence[Judgment], editors: Editors) -> Iterator[tuple[int, Judgment]]:
    """Rows without an editor that grade one post differently are different people's, so that none is lost."""
    unnamed: list[int | None] = []
    for judgment in answers:
        name = judgment.editor
        if not name:
            if judgment.grade not in unnamed:
                unnamed.append(judgment.grade)
            place = unnamed.index(judgment.grade)
            name = f"{UNNAMED_EDITOR}-{place + 1}" if place else UNNAMED_EDITOR
        yield editors[name, judgment.model_labelled], judgment


def _write(slots: Mapping[Slot, list[tuple[int, Judgment]]], tally: Counter[str]) -> None:
    standing, history = {}, defaultdict[Slot, list[Entry]](list)
    saved = Answer.objects.filter(candidate__in={slot.candidate for slot in slots})
    for pk, candidate, decides, stands, *said in saved.values_list(
        "pk", "candidate", "decides", "stands", *Entry._fields
    ):
        entry = Entry(*said)
        slot = Slot(candidate, None if decides else entry.editor)
        history[slot].append(entry)
        if stands:
            standing[slot] = pk, entry

    rows, overtaken = [], []
    for slot, incoming in slots.items():
        if len(incoming) > 1:
            timed = all(judgment.at for _, judgment in incoming)
            incoming.sort(key=lambda signed: (not signed[1].replaced, signed[1].at if timed else 0))
        pk, current = standing.get(slot, (None, None))
        known = set(history.get(slot, ()))
        for editor, judgment in incoming:
            entry = Entry(editor, judgment.kind, judgment.grade, judgment.note, judgment.at)
            is_latest = judgment is incoming[-1][1] and not judgment.replaced
            outcome = _outcome(entry, current, entry in known) if is_latest else "known" if entry in known else "older"
            tally[outcome] += 1
            if outcome == "replaced":
                overtaken.append((False, pk))
            if outcome != "known":
                said = (*entry[:4], judgment.decides, outcome != "older", stamp(entry.at), judgment.seconds, None)
                rows.append((slot.candidate, *said))
    update_rows(Answer, ("stands",), overtaken)
    insert_rows(Answer, ANSWER_COLUMNS, rows)


def _outcome(entry: Entry, current: Entry | None, seen_before: bool) -> str:
    if current is None:
        return "added"
    if entry[:3] == current[:3] and entry.note in ("", current.note):
        return "known"
    if seen_before and current.at:
        return "known"  # an old file must not undo what was said since
    return "older" if entry.at and current.at and entry.at < current.at else "replaced"
