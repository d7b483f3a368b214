"""Decides whose answers a file holds: this site's editors', their namesakes', or nobody's in particular."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import count

from judging.desk.models import Editor
from judging.exchange.entries import CandidatePair, FileAnswer, Signature, SiteAnswer
from judging.exchange.records import folded
from judging.exchange.report import ImportReport
from twitrank.people.models import User

UNSIGNED = "imported"  # the editor of rows that name none
_UNSIGNED_NAME = re.compile(rf"{UNSIGNED}(-\d+)?")
_PSEUDONYM = re.compile(r"editor-[0-9a-f]{8}")
_OTHER_TEAM = "another team"
_LONGEST_NAME = 150


def is_unsigned(editor: Signature) -> bool:
    return bool(_UNSIGNED_NAME.fullmatch(editor.name))


def is_pseudonym(editor: Signature) -> bool:
    return bool(_PSEUDONYM.fullmatch(editor.name))


def editor_key(editor: Signature) -> int:
    """Adds the editor if need be. A pseudonym is published again as it is, so that its own site still knows it."""
    defaults = {"pseudonym": editor.name} if is_pseudonym(editor) else {}
    return Editor.objects.get_or_create(name=editor.name, model_labelled=editor.model_labelled, defaults=defaults)[0].pk


def assign_editors(pairs: Sequence[CandidatePair], team: str, report: ImportReport) -> None:
    """Give each answer the name under which this site keeps it."""
    _name_unsigned(pairs)
    by_editor = defaultdict[Signature, list[tuple[FileAnswer, CandidatePair]]](list)
    names = _Names()
    for pair in pairs:
        for answer in pair.entry.answers:
            if editor := names.by_pseudonym.get(answer.editor):
                answer.editor = editor
            else:
                answer.editor = names[_of_team(answer.editor, team) if team else answer.editor]
                by_editor[answer.editor].append((answer, pair))

    for editor, answers in by_editor.items():
        if editor not in names.people or all(answer.vouched for answer, _ in answers):
            continue
        teams = (_OTHER_TEAM if number == 1 else f"{_OTHER_TEAM} {number}" for number in count(1))
        namesake = next(name for other in teams if (name := _of_team(editor, other)) not in by_editor)
        if any(_was_exported_here(answer, pair.saved) for answer, pair in answers):
            for answer, _ in answers:
                answer.vouched = True
        elif namesake in names.saved or any(_contradicts(answer, pair.saved) for answer, pair in answers):
            report.namesakes.append(namesake.name)
            for answer, _ in answers:
                answer.editor = editor if answer.vouched else namesake
        else:
            report.taken_for_ours.append(editor.name)


def _name_unsigned(pairs: Sequence[CandidatePair]) -> None:
    """If unsigned rows on one post ever differ, each row is another person's. Otherwise they are one row repeated."""
    by_post = [unsigned for pair in pairs if (unsigned := [a for a in pair.entry.answers if not a.editor.name])]
    several_people = any(len({(a.kind, a.grade) for a in unsigned if _is_opinion(a)}) > 1 for unsigned in by_post)
    for unsigned in by_post:
        number = 0
        for answer in unsigned:
            if several_people and _is_opinion(answer):
                number += 1
            name = f"{UNSIGNED}-{number}" if number > 1 and _is_opinion(answer) else UNSIGNED
            answer.editor = Signature(name, answer.editor.model_labelled)


def _is_opinion(answer: FileAnswer) -> bool:
    return not (answer.decides or answer.replaced)


def _folded(editor: Signature) -> Signature:
    return editor._replace(name=folded(editor.name))


class _Names(dict[Signature, Signature]):
    """The site's spelling of each name or, for a new one, the file's first."""

    def __init__(self) -> None:
        editors = list(Editor.objects.order_by("pk"))
        accounts = [Signature(name, False) for name in User.objects.values_list("username", flat=True)]
        graded_here = Editor.objects.filter(answers__token__isnull=False).distinct()
        self.people = {*accounts, *(_signature(editor) for editor in graded_here)}
        self.saved = {_signature(editor) for editor in editors}
        self.by_pseudonym = {
            Signature(editor.pseudonym, editor.model_labelled): _signature(editor) for editor in editors
        }
        self.exact = self.saved | self.people
        self.by_folded = {_folded(name): name for name in (*map(_signature, reversed(editors)), *accounts)}

    def __missing__(self, written: Signature) -> Signature:
        editor = written._replace(name=written.name[:_LONGEST_NAME])
        self[written] = editor if editor in self.exact else self.by_folded.setdefault(_folded(editor), editor)
        return self[written]


def _signature(editor: Editor) -> Signature:
    return Signature(editor.name, editor.model_labelled)


def _of_team(editor: Signature, team: str) -> Signature:
    suffix = f" ({team})"
    return editor._replace(name=editor.name[: _LONGEST_NAME - len(suffix)] + suffix)


def _same_editors(answer: FileAnswer, saved: Sequence[SiteAnswer]) -> list[SiteAnswer]:
    return [own for own in saved if (own.editor, own.decides) == (answer.editor, answer.decides)]


def _was_exported_here(answer: FileAnswer, saved: Sequence[SiteAnswer]) -> bool:
    """Only this site's export knows at what moment its editor answered on a post."""
    return any(own.given_here and own.was_given_at(answer.at) for own in _same_editors(answer, saved))


def _contradicts(answer: FileAnswer, saved: Sequence[SiteAnswer]) -> bool:
    """Whether the editor has answered on this post here and only here, and never so or never then."""
    own = _same_editors(answer, saved)
    if not own or not all(earlier.given_here for earlier in own):
        return False
    return bool(answer.at) or not any(earlier.says(answer) for earlier in own)
