"""Answers as a file gives them and as the site has them, in shapes that can be compared."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from django.db.models import Q, QuerySet
from msgspec import Struct

from judging.desk.models import Answer
from judging.queries.models import Query


class Signature(NamedTuple):
    """What tells one editor from another."""

    name: str
    model_labelled: bool


class FileAnswer(Struct, kw_only=True, omit_defaults=True, gc=False):
    """Stored as JSON with its import, so a field cannot be renamed without a migration."""

    editor: Signature
    kind: str = "grade"
    grade: int | None = None
    note: str = ""
    decides: bool = False
    at: datetime | None = None
    seconds: float | None = None
    replaced: bool = False  # the file gives it as history
    vouched: bool = False  # it is known to come from this site's editor of that name
    repeats: bool = False  # it is somebody's answer without their name, and counts only if the site lacks that


class FileEntry(Struct, kw_only=True, omit_defaults=True):
    """What a file says of one candidate. It is stored like `FileAnswer`."""

    found_by: str = "import"
    counts: tuple[int | None, ...] | None = None
    answers: list[FileAnswer] = []
    supersedes: list[Signature] = []  # anonymous editors whose answers the file has with their real names


class SiteAnswer(Struct, kw_only=True, gc=False):
    pk: int = 0  # 0 until it is saved
    editor: Signature
    kind: str
    grade: int | None
    note: str
    decides: bool
    at: datetime | None
    seconds: float | None
    source: int | None
    stands: bool = False
    given_here: bool = False
    displaced: bool = False
    reopened: bool = False  # it only says that the answer before it is stale

    def says(self, other: FileAnswer) -> bool:
        return (self.kind, self.grade) == (other.kind, other.grade)

    def was_given_at(self, time: datetime | None) -> bool:
        """As exactly as the file tells: a spreadsheet drops the fraction of a second, or the seconds too."""
        if not (self.at and time):
            return False
        return time in (self.at, self.at.replace(microsecond=0), self.at.replace(second=0, microsecond=0))


class SiteCandidate(Struct):
    pk: int
    copy_key: int
    grade: int | None
    answers: list[SiteAnswer]  # in the order of their arrival


def site_candidates(query: Query, copy_keys: Collection[int] | None = None) -> dict[int, SiteCandidate]:
    """The query's candidates by their posts' keys: all, or these groups of copies."""
    candidates = query.candidates.all() if copy_keys is None else query.candidates.filter(copy_key__in=copy_keys)
    answers = _answers_by_candidate(Answer.objects.filter(candidate__in=candidates))
    rows = candidates.values_list("post", "pk", "copy_key", "grade")
    return {post: SiteCandidate(pk, copy_key, grade, answers[pk]) for post, pk, copy_key, grade in rows}


def _answers_by_candidate(answers: QuerySet[Answer]) -> defaultdict[int, list[SiteAnswer]]:
    flagged = answers.annotate(
        given_here=Q(token__isnull=False), displaced=Q(displacement__isnull=False), reopened=Q(reopening__isnull=False)
    )
    fields = [name for name in SiteAnswer.__struct_fields__ if name != "editor"]
    found = defaultdict(list)
    for row in flagged.order_by("pk").values("candidate", "editor__name", "editor__model_labelled", *fields):
        candidate, editor = row.pop("candidate"), Signature(row.pop("editor__name"), row.pop("editor__model_labelled"))
        found[candidate].append(SiteAnswer(editor=editor, **row))
    return found


class CandidatePair(NamedTuple):
    """A candidate as the file has it and, if it is not new, as the site has it."""

    query: int
    entry: FileEntry
    candidate: SiteCandidate | None
    copies: list[SiteCandidate]  # the candidate's whole group, itself included

    @property
    def saved(self) -> list[SiteAnswer]:
        return self.candidate.answers if self.candidate else []


def pair_up(query: Query, entries: dict[int, FileEntry]) -> list[CandidatePair]:
    candidates, groups = site_candidates(query), defaultdict(list)
    for candidate in candidates.values():
        groups[candidate.copy_key].append(candidate)
    matched = ((entry, candidates.get(post)) for post, entry in entries.items())
    return [CandidatePair(query.pk, entry, found, groups[found.copy_key] if found else []) for entry, found in matched]
