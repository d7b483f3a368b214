"""The rules that turn editors' answers into the grade. They work on plain values, one group of copies at a time."""

from collections.abc import Collection, Mapping, Sequence
from statistics import median_low
from typing import NamedTuple

from judging.desk.models import Answer
from judging.queries.models import Candidate

_CANT_TELL = Answer.Kind.CANT_TELL.value
_WITHDRAWN = Answer.Kind.CLEAR.value
_NO_REVIEW, _DISAGREEMENT, _NOBODY_COULD_TELL = Candidate.Review.values


class Opinion(NamedTuple):
    """An answer that stands."""

    editor: int
    kind: str
    grade: int | None
    decides: bool


class GradeVerdict(NamedTuple):
    grade: int | None
    review: int
    decided: bool


class CandidateState(NamedTuple):
    """The columns of a candidate that follow from the answers."""

    leads: bool
    copies: int
    needed: int
    grade: int | None
    review: int


def verdict(answers: Sequence[Opinion]) -> GradeVerdict:
    """An admin's decision stands until it is withdrawn. Otherwise the lower median does: "can't tell" is no grade."""
    for answer in answers:
        if answer.decides and answer.kind != _WITHDRAWN:
            return GradeVerdict(answer.grade, _NO_REVIEW, True)
    grades = [answer.grade for answer in answers if answer.grade is not None]
    if grades:
        return GradeVerdict(median_low(grades), _DISAGREEMENT if len(set(grades)) > 1 else _NO_REVIEW, False)
    unsure = any(answer.kind == _CANT_TELL for answer in answers)
    return GradeVerdict(None, _NOBODY_COULD_TELL if unsure else _NO_REVIEW, False)


def states_of_copies(
    group: Mapping[int, Sequence[Opinion]], wanted: int, erased: Collection[int] = ()
) -> dict[int, CandidateState]:
    """Where each of a group of copies stands, given its own answers. The first of them has led so far.

    The copy with the most grades leads, so that further opinions collect in one place. Its grade covers the copies
    that have none of their own.
    """
    verdicts = {candidate: verdict(answers) for candidate, answers in group.items()}
    graders = {
        candidate: {answer.editor for answer in answers if answer.grade is not None}
        for candidate, answers in group.items()
    }
    leader = max(
        group, key=lambda candidate: (verdicts[candidate].decided, len(graders[candidate]), candidate not in erased)
    )
    copies = sum(candidate not in erased for candidate in group if candidate != leader)
    needed = 0 if verdicts[leader].decided or leader in erased else max(0, wanted - len(set().union(*graders.values())))
    found = {}
    for candidate, own in verdicts.items():
        review = _NO_REVIEW if candidate in erased else own.review
        if candidate == leader:
            found[candidate] = CandidateState(True, copies, needed, own.grade, review)
        elif own.decided or own.grade is not None:
            found[candidate] = CandidateState(False, 0, 0, own.grade, review)
        else:
            found[candidate] = CandidateState(False, 0, 0, verdicts[leader].grade, _NO_REVIEW)
    return found
