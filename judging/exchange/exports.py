"""Judgments out. With `publish`, a file has post ids and pseudonyms, and no text, name, note or time of day."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, TextIO

from django.db.models import Q, QuerySet, TextField, Value
from django.db.models.functions import Coalesce, NullIf

from judging.desk.final_grades import has_model_labels, open_disagreements
from judging.desk.models import Answer
from judging.exchange import tables
from judging.exchange.trec import topic_text
from judging.projects.models import Project
from judging.queries.models import Query
from judging.queries.models.candidate import COUNTS
from twitrank.core.progress import Progress
from twitrank.core.translation import gettext
from twitrank.files.spreadsheet import write_csv

_PUBLIC = ("query_id", "post_id", "grade", "platform", "editor", "kind", "model_labelled", "final_grade")
_PRIVATE = (*_PUBLIC, "time", "seconds", "note", "query")
_WHOLE = (*_PRIVATE, "found_by", *tables.COUNTS_THEN)

# An undo leaves a row behind that says nothing, unless it has a note.
_STANDS = Q(stands=True) & ~Q(kind=Answer.Kind.CLEAR, note="")


def write_judgments(
    out: TextIO, progress: Progress, *, project: Project | None = None, publish: bool = False, whole: bool = False
) -> None:
    """Every answer that stands, and a row for each candidate without one. `whole` adds how each was found."""
    header = _PUBLIC if publish else _WHOLE if whole else _PRIVATE
    rows = _judgment_rows(progress, project, header, _STANDS, unanswered=True)
    _sum_up(progress, project, gettext("{count:,} rows", count=write_csv(out, header, rows)))


def write_earlier_judgments(out: TextIO, progress: Progress, *, project: Project | None = None) -> None:
    """The answers that were changed or undone."""
    rows = _judgment_rows(progress, project, _PRIVATE, ~_STANDS, unanswered=False)
    write_csv(out, _PRIVATE, rows)


def _judgment_rows(
    progress: Progress, project: Project | None, header: tuple[str, ...], which: Q, *, unanswered: bool
) -> Iterator[tuple[Any, ...]]:
    """`unanswered` adds a row for each candidate that has none of these answers."""
    for query in _each_query(progress, project):
        answers = _answers_by_candidate(query, which, pseudonyms=header is _PUBLIC)
        origin_fields = ("source", *COUNTS) if header is _WHOLE else ()
        candidates = _candidates(query).values_list("pk", "written_id", "post__platform", "grade", *origin_fields)
        for key, post_id, platform, final, *origin in candidates:
            if origin:
                found_by, *counts = origin
                origin = [found_by or "import", *counts]
            if unanswered and key not in answers:
                answers[key] = [("", None, None if final is None else tables.COPY, final, None, None, None)]
            for name, model_labelled, kind, grade, at, seconds, note in answers.get(key, ()):
                public = (query.code, post_id, grade, platform, name, kind, model_labelled, final)
                yield public if header is _PUBLIC else (*public, at, seconds, note, query.words, *origin)


def _answers_by_candidate(query: Query, which: Q, *, pseudonyms: bool) -> dict[int, list[tuple[Any, ...]]]:
    name_field = "editor__pseudonym" if pseudonyms else "editor__name"
    fields = ("candidate", name_field, "editor__model_labelled", "kind", "grade", "decides", "at", "seconds", "note")
    rows = Answer.objects.filter(which, candidate__query=query).order_by("pk").values_list(*fields)
    found = defaultdict(list)
    for candidate, name, model_labelled, kind, grade, decides, at, seconds, note in rows:
        if decides:
            kind = tables.WITHDRAWN if kind == Answer.Kind.CLEAR else tables.DECISION
        found[candidate].append((name, model_labelled, kind, grade, at, seconds, note))
    return found


def _candidates(query: Query) -> QuerySet[Any]:
    """Oldest post first, each with its post's id as the post's own file wrote it."""
    written_id = Coalesce(NullIf("post__spelling", Value("")), "post__source_id", output_field=TextField())
    return query.candidates.annotate(written_id=written_id).order_by("post")


def write_queries(out: TextIO, progress: Progress, *, project: Project | None = None, publish: bool = False) -> None:
    fields: tuple[str, ...] = (*tables.QUERY_TEXTS, *tables.QUERY_TIMES, *tables.QUERY_NUMBERS)
    fields += tables.SAMPLE_FIELDS if project and project.labels_news else ()
    rows = (
        [
            query.code,
            query.words,
            *(getattr(query, name) for name in fields),
            "" if publish else " ".join(user.username for user in query.assigned.all()),
        ]
        for query in queries_of(project).prefetch_related("assigned")
    )
    progress.log(
        gettext("Wrote {count:,} queries.", count=write_csv(out, ("query_id", "query", *fields, "assigned"), rows))
    )


def write_qrels(out: TextIO, progress: Progress, *, project: Project | None = None) -> None:
    written = 0
    for query in _each_query(progress, project):
        lines = {}
        for post_id, grade in _graded_posts(query):
            if grade is not None and (len(post_id.split()) > 1 or post_id in lines):
                progress.log(
                    gettext(
                        "Left out {post_id!r} of {code}: qrels need ids that are unique and have no spaces.",
                        post_id=post_id,
                        code=query.code,
                    )
                )
            elif grade is not None:
                lines[post_id] = f"{query.code} 0 {post_id} {grade}\n"
        out.write("".join(lines.values()))
        written += len(lines)
    _sum_up(progress, project, gettext("{written:,} grades", written=written))


def write_topics(out: TextIO, progress: Progress, *, project: Project | None = None) -> None:
    topics = [topic_text(query) for query in queries_of(project)]
    out.write("".join(topics))
    progress.log(gettext("Wrote {count:,} topics.", count=len(topics)))


def write_quepid(out: TextIO, progress: Progress, *, project: Project | None = None) -> None:
    for words, count in Counter(queries_of(project).values_list("words", flat=True)).items():
        if count > 1:
            progress.log(
                gettext(
                    "{count} queries have the words {words!r}. Quepid will take them for one.", count=count, words=words
                )
            )
    rows = ((query.words, *graded) for query in _each_query(progress, project) for graded in _graded_posts(query))
    _sum_up(progress, project, gettext("{count:,} rows", count=write_csv(out, ("query", "docid", "rating"), rows)))


def _graded_posts(query: Query) -> list[tuple[str, int | None]]:
    return list(_candidates(query).values_list("written_id", "grade"))


def queries_of(project: Project | None) -> QuerySet[Query]:
    """A file holds one project, since query ids are unique only there. Unless one is named, it is the first."""
    return Query.objects.filter(project=project or Project.first()).order_by("pk")


def _each_query(progress: Progress, project: Project | None) -> Iterator[Query]:
    queries = list(queries_of(project))
    for done, query in enumerate(queries):
        progress.report(done, len(queries), gettext("Exporting"))
        yield query


def _sum_up(progress: Progress, project: Project | None, written: str) -> None:
    still_open = open_disagreements(queries_of(project))
    line = gettext("Wrote {written}. Disagreements still open: {still_open:,}", written=written, still_open=still_open)
    line += gettext("; for those the lower median stands.") if still_open else "."
    progress.log(line + (gettext(" Some grades are model-labelled.") if has_model_labels(queries_of(project)) else ""))
