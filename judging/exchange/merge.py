"""The rules by which a file's answers join the site's. An undo applies them again, without the undone import."""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from django.db.models import Exists, OuterRef

from judging.desk.answers import ANSWER_COLUMNS
from judging.desk.models import Answer, Editor
from judging.exchange.editors import editor_key
from judging.exchange.entries import FileAnswer, FileEntry, Signature, SiteAnswer, site_candidates
from judging.exchange.models import DisplacedAnswer, ImportedQuery
from judging.exchange.report import MergeOutcome
from judging.queries.models import Query
from twitrank.core.sql import db_time, delete_rows, insert_rows, update_rows
from twitrank.people.models import User

GROUPS_A_TRANSACTION = 300
_CONTENT_FIELDS = ("editor", "kind", "grade", "note", "decides", "at", "seconds")
_LONG_AGO = datetime.min.replace(tzinfo=UTC)


class Slot(NamedTuple):
    """Where one answer stands: a post and an editor or, without an editor, the post's decision."""

    post: int
    editor: Signature | None

    @classmethod
    def of(cls, post: int, answer: FileAnswer | SiteAnswer) -> "Slot":
        return cls(post, None if answer.decides else answer.editor)


class Merge:
    """The answers on some groups of copies, changed in memory and then saved. The caller holds the query's lock."""

    def __init__(self, query: Query, copy_keys: Collection[int]) -> None:
        self.candidates = site_candidates(query, copy_keys)
        self.slots = defaultdict[Slot, list[SiteAnswer]](list)
        for post, candidate in self.candidates.items():
            for answer in candidate.answers:
                self.slots[Slot.of(post, answer)].append(answer)
        self.stood = {answer.pk for _, answer in self._answers() if answer.stands}
        self.withdrawn: list[tuple[int, SiteAnswer]] = []

    def apply(self, entries: Mapping[int, FileEntry], source: int) -> Counter[tuple[MergeOutcome, str]]:
        """Add those of a file's entries, by post, that belong to these groups. Counts outcomes by editor's name."""
        outcomes = Counter[tuple[MergeOutcome, str]]()
        known_before = {(self.candidates[post].copy_key, saved.kind, saved.grade) for post, saved in self._answers()}
        for post, candidate in self.candidates.items():
            if not (entry := entries.get(post)):
                continue
            for editor in entry.supersedes:
                for saved in (*self.slots[Slot(post, editor)], *self.slots[Slot(post, None)]):
                    if saved.stands and saved.editor == editor and not saved.given_here:
                        saved.stands = False
                        outcomes[MergeOutcome.SUPERSEDED, editor.name] += 1
            incoming = defaultdict(list)
            for answer in entry.answers:
                if answer.repeats and (candidate.copy_key, answer.kind, answer.grade) in known_before:
                    outcomes[MergeOutcome.KNOWN, answer.editor.name] += 1
                else:
                    incoming[Slot.of(post, answer)].append(answer)
            for slot, answers in incoming.items():
                outcomes.update(self._add(slot, answers, source))
        return outcomes

    def _add(self, slot: Slot, answers: list[FileAnswer], source: int) -> Iterator[tuple[MergeOutcome, str]]:
        timed = all(answer.at for answer in answers)
        answers.sort(key=lambda answer: (not answer.replaced, answer.at if timed else 0))
        history = list(self.slots[slot])
        for answer in answers:
            outcome = _outcome(answer, history, is_latest=answer is answers[-1] and not answer.replaced)
            if outcome != MergeOutcome.KNOWN:
                content = {name: getattr(answer, name) for name in _CONTENT_FIELDS}
                self._append(
                    slot, SiteAnswer(source=source, **content), outcome in (MergeOutcome.ADDED, MergeOutcome.REPLACED)
                )
            yield outcome, answer.editor.name

    def _append(self, slot: Slot, answer: SiteAnswer, stands: bool) -> None:
        self.slots[slot].append(answer)
        answer.stands = False
        if stands:
            self._let_stand(slot, answer)

    def _let_stand(self, slot: Slot, answer: SiteAnswer) -> None:
        for saved in self.slots[slot]:
            saved.stands = saved is answer

    def replay(self, imports: Iterable[tuple[ImportedQuery, Mapping[int, FileEntry]]]) -> None:
        """Start again from the answers that no listed import brought, and apply these imports at their times."""
        self.withdrawn = [(post, answer) for post, answer in self._answers() if answer.source]
        unlisted = {slot: [answer for answer in answers if not answer.source] for slot, answers in self.slots.items()}
        standing = [(slot, answer) for slot, answers in unlisted.items() for answer in answers if answer.stands]
        arrivals = (arrival for slot, answers in unlisted.items() for arrival in _arrivals(slot, answers))
        waiting = deque(sorted(arrivals, key=lambda arrival: arrival.time))
        self.slots.clear()
        for imported, entries in imports:
            while waiting and waiting[0].time <= imported.imported_at:
                _, slot, answer, stands = waiting.popleft()
                self._append(slot, answer, stands)
            self.apply(entries, imported.source_id)
        for _, slot, answer, stands in waiting:
            self._append(slot, answer, stands)
        for slot, answer in standing:  # no undo takes away what stands here
            self._let_stand(slot, answer)

    def save(self) -> None:
        self._keep_rows_that_came_back()
        saved = [answer for _, answer in self._answers() if answer.pk]
        fallen = [answer for answer in saved if not answer.stands and answer.pk in self.stood]
        risen = [answer for answer in saved if answer.stands and answer.pk not in self.stood]
        delete_rows(Answer, [answer.pk for _, answer in self.withdrawn])  # an imported answer is never displaced
        update_rows(Answer, ("stands",), [(answer.stands, answer.pk) for answer in (*fallen, *risen)])
        displaced = [DisplacedAnswer(answer_id=answer.pk) for answer in fallen if not answer.source]
        DisplacedAnswer.objects.bulk_create(displaced, ignore_conflicts=True)
        DisplacedAnswer.objects.filter(pk__in=[answer.pk for answer in risen]).delete()
        self._insert([(post, answer) for post, answer in self._answers() if not answer.pk])
        _remove_idle_editors({answer.editor.name for _, answer in self.withdrawn})

    def _keep_rows_that_came_back(self) -> None:
        """Their keys hold the order in which the answers arrived."""
        withdrawn = defaultdict(list)
        for post, answer in self.withdrawn:
            withdrawn[_content(post, answer)].append((post, answer))
        for post, answer in self._answers() if withdrawn else ():
            if not answer.pk and (same := withdrawn[_content(post, answer)]):
                _, earlier = same.pop(0)
                answer.pk = earlier.pk
        self.withdrawn = [gone for same in withdrawn.values() for gone in same]

    def _insert(self, answers: Sequence[tuple[int, SiteAnswer]]) -> None:
        editors = {editor: editor_key(editor) for editor in dict.fromkeys(answer.editor for _, answer in answers)}
        rows = []
        for post, new in answers:
            content = (new.kind, new.grade, new.note, new.decides, new.stands, db_time(new.at), new.seconds)
            rows.append((self.candidates[post].pk, editors[new.editor], *content, None, new.source))
        insert_rows(Answer, (*ANSWER_COLUMNS, "source"), rows)

    def _answers(self) -> Iterator[tuple[int, SiteAnswer]]:
        return ((slot.post, answer) for slot, answers in self.slots.items() for answer in answers)


def _content(post: int, answer: SiteAnswer) -> tuple[object, ...]:
    return post, answer.source, *(getattr(answer, name) for name in _CONTENT_FIELDS)


def _outcome(answer: FileAnswer, history: Sequence[SiteAnswer], *, is_latest: bool) -> MergeOutcome:
    current = next((saved for saved in history if saved.stands), None)
    alike = [
        saved
        for saved in history
        if saved.editor == answer.editor and saved.says(answer) and answer.note in ("", saved.note)
    ]
    seen = any(saved.was_given_at(answer.at) or saved.at == answer.at for saved in alike)
    if not is_latest:
        return MergeOutcome.KNOWN if seen else MergeOutcome.OLDER
    if current is None:
        return MergeOutcome.KNOWN if seen and answer.at else MergeOutcome.ADDED
    if any(saved.stands for saved in alike) or (seen and current.at):  # an old file must not undo what was said since
        return MergeOutcome.KNOWN
    if current.reopened and alike and not answer.at:  # the stale grade once more
        return MergeOutcome.KNOWN
    if current.given_here and not (answer.vouched or current.reopened):
        return MergeOutcome.KNOWN if alike and not answer.at else MergeOutcome.OVERRULED
    if answer.at and current.at and answer.at < current.at and not current.was_given_at(answer.at):
        return MergeOutcome.OLDER
    return MergeOutcome.REPLACED


class _Arrival(NamedTuple):
    time: datetime
    slot: Slot
    answer: SiteAnswer
    stands: bool


def _arrivals(slot: Slot, answers: Sequence[SiteAnswer]) -> list[_Arrival]:
    """How a slot's answers without a source took over from each other. The one to stand comes last."""
    last = _standing_without_imports(answers)
    if last is None:
        return [_Arrival(_LONG_AGO, slot, answer, False) for answer in answers]
    ordered = [*(answer for answer in answers if answer is not last), last]
    return [_Arrival(min(_time_given(answer), _time_given(last)), slot, answer, True) for answer in ordered]


def _standing_without_imports(answers: Sequence[SiteAnswer]) -> SiteAnswer | None:
    """The last one that stood, or one given later at the desk, which arrived behind an imported answer."""
    possible: list[SiteAnswer] = []
    for answer in answers:
        if answer.stands:
            return answer
        if answer.displaced:
            possible = [answer]
        elif answer.given_here:
            possible.append(answer)
    return max(reversed(possible), key=_time_given, default=None)


def _time_given(answer: SiteAnswer) -> datetime:
    """An imported answer without a source is older than every listed import."""
    return answer.at if answer.given_here and answer.at else _LONG_AGO


def _remove_idle_editors(names: Collection[str]) -> None:
    """One who can sign in stays, since an open page may hold answers under that editor's key."""
    idle = Editor.objects.filter(~Exists(Answer.objects.filter(editor=OuterRef("pk"))), name__in=names, claims=None)
    idle.exclude(model_labelled=False, name__in=User.objects.values("username")).delete()
