"""Finds anonymous answers that only repeat named ones, as qrels and published files do, whichever came first.

This is decided for a whole file. Row by row, an independent editor would lose just the answers that agree.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from judging.desk.verdicts import Opinion, verdict
from judging.exchange.editors import UNSIGNED, is_pseudonym, is_unsigned
from judging.exchange.entries import CandidatePair, FileAnswer, Signature, SiteAnswer

# Two people can well agree on fewer posts than this.
_FEWEST_TO_TELL_A_PSEUDONYM = 5

_AnyAnswer = FileAnswer | SiteAnswer
_Group = list[Sequence[_AnyAnswer]]  # the answers on each of a post's copies


def mark_repeated_grades(pairs: Sequence[CandidatePair]) -> None:
    """A file's unsigned grades are the site's own final grades come back, if none of them is anything else."""
    repeating, past = [], _PastGrades()
    for pair in pairs:
        if not pair.candidate or len(pair.entry.answers) != 1:
            continue
        [answer] = pair.entry.answers
        if answer.editor.name or not _is_bare_grade(answer):
            continue
        model_labelled = answer.editor.model_labelled
        grades = past.of((pair.query, pair.candidate.copy_key), (copy.answers for copy in pair.copies), model_labelled)
        if answer.grade in grades or (answer.grade == pair.candidate.grade and not model_labelled):
            repeating.append(answer)
        elif grades:
            return
    for answer in repeating:
        answer.repeats = True


def supersede_repeated_grades(pairs: Sequence[CandidatePair]) -> None:
    """The other order: an earlier import's unsigned grades give way, if all are the final grades of this file."""
    groups = defaultdict[tuple[int, int], _Group](list)
    for pair in pairs:
        if pair.candidate:
            history_first = sorted(pair.entry.answers, key=lambda answer: not answer.replaced)
            groups[pair.query, pair.candidate.copy_key].append(history_first)
    past, by_import = _PastGrades(), defaultdict(list)
    for pair in pairs:
        for saved in pair.saved:
            if not (pair.candidate and saved.stands and saved.editor.name == UNSIGNED and _is_bare_grade(saved)):
                continue
            key = (pair.query, pair.candidate.copy_key)
            grades = past.of(key, groups[key], saved.editor.model_labelled)
            if grades and not saved.given_here and all(answer.editor != saved.editor for answer in pair.entry.answers):
                by_import[saved.source, saved.editor].append((pair.entry, saved.grade in grades))
    for (_, editor), compared in by_import.items():
        if all(repeated for _, repeated in compared):
            for entry, _ in compared:
                entry.supersedes.append(editor)


def match_pseudonyms(pairs: Sequence[CandidatePair]) -> None:
    """A pseudonym and a name are one editor if, on the file's posts, they gave exactly the same answers."""
    in_file = _answers_by_editor([a for a in pair.entry.answers if not a.replaced] for pair in pairs)
    on_site = _answers_by_editor([a for a in pair.saved if a.stands] for pair in pairs)
    others = defaultdict(list)
    for editor, answers in on_site.items():
        if editor not in in_file and len(answers) >= _FEWEST_TO_TELL_A_PSEUDONYM:
            others[answers, editor.model_labelled, is_pseudonym(editor)].append(editor)
    for editor, answers in in_file.items():
        twins = others.get((answers, editor.model_labelled, not is_pseudonym(editor)))
        if editor in on_site or not twins:
            continue
        twin = twins.pop()
        for pair in pairs:
            if is_pseudonym(editor):
                for answer in pair.entry.answers:
                    if answer.editor == editor:
                        answer.repeats = True
            elif any(saved.editor == twin for saved in pair.saved):
                pair.entry.supersedes.append(twin)


def _answers_by_editor(by_post: Iterable[Sequence[_AnyAnswer]]) -> dict[Signature, frozenset[tuple[object, ...]]]:
    found = defaultdict(set)
    for post, answers in enumerate(by_post):
        for answer in answers:
            if answer.kind != "clear":
                found[answer.editor].add((post, answer.kind, answer.grade, answer.decides))
    return {editor: frozenset(answers) for editor, answers in found.items()}


def _is_bare_grade(answer: _AnyAnswer) -> bool:
    return answer.grade is not None and not (answer.note or answer.decides)


class _PastGrades(dict[tuple[tuple[int, int], bool], set[int]]):
    def of(self, key: tuple[int, int], group: Iterable[Sequence[_AnyAnswer]], models_only: bool) -> set[int]:
        """Every final grade that these copies have had, since a file may be old. Empty if no grade has a name."""
        if (key, models_only) not in self:
            copies = [[a for a in answers if a.editor.model_labelled or not models_only] for answers in group]
            signed = any(a.grade is not None and not is_unsigned(a.editor) for answers in copies for a in answers)
            self[key, models_only] = set().union(*map(_final_grades, copies)) if signed else set()
        return self[key, models_only]


def _final_grades(answers: Sequence[_AnyAnswer]) -> set[int]:
    latest, grades = dict[Signature | None, Opinion](), set()
    for answer in answers:
        latest[None if answer.decides else answer.editor] = Opinion(0, answer.kind, answer.grade, answer.decides)
        grades.add(verdict(list(latest.values())).grade)
    return {grade for grade in grades if grade is not None}
