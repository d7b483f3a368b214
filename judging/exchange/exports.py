"""Judgments out. With `publish`, a file has post ids and pseudonyms, and no text, name, note or time of day."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC
from typing import Any, TextIO

from judging.desk.grades import final_grades, has_model_labels, open_disagreements
from judging.desk.models import Answer, Editor
from judging.exchange import tables
from judging.exchange.trec import topic_text
from judging.queries.models import Query
from judging.queries.models.candidate import COUNTS
from twitrank.core.progress import Progress
from twitrank.core.sql import select
from twitrank.files.spreadsheet import write_csv

_PUBLIC = ("query_id", "post_id", "grade", "platform", "editor", "kind", "model_labelled", "final_grade")
_PRIVATE = (*_PUBLIC, "time", "seconds", "note", "query")
_WHOLE = (*_PRIVATE, "found_by", *tables.COUNTS_THEN)

_POSTS = """
    SELECT c.id, CASE WHEN p.spelling = '' THEN p.source_id ELSE p.spelling END {columns}
    FROM queries_candidate c JOIN posts_post p ON p.id = c.post_id {join}
    WHERE c.query_id = %s ORDER BY c.post_id {order}
"""
# An undo leaves a row behind that says nothing, unless it has a note.
_STANDS = "(a.stands AND (a.kind <> 'clear' OR a.note <> ''))"


def write_judgments(out: TextIO, progress: Progress, *, publish: bool = False, whole: bool = False) -> None:
    """Every answer that stands, and a row for each candidate without one. `whole` adds how each was found."""
    header = _PUBLIC if publish else _WHOLE if whole else _PRIVATE
    rows = _judgment_rows(progress, header, f"LEFT JOIN desk_answer a ON a.candidate_id = c.id AND {_STANDS}")
    _sum_up(progress, f"{write_csv(out, header, rows):,} rows")


def write_earlier_judgments(out: TextIO, progress: Progress) -> None:
    """The answers that were changed or undone."""
    rows = _judgment_rows(progress, _PRIVATE, f"JOIN desk_answer a ON a.candidate_id = c.id AND NOT {_STANDS}")
    write_csv(out, _PRIVATE, rows)


def _judgment_rows(progress: Progress, header: tuple[str, ...], join: str) -> Iterator[tuple[Any, ...]]:
    columns = ", p.platform, a.editor_id, a.kind, a.grade, a.decides, a.at, a.seconds, a.note"
    if header is _WHOLE:
        columns += "".join(f", c.{name}" for name in ("source", *COUNTS))
    sql = _POSTS.format(columns=columns, join=join, order=", a.id")
    for query in _each_query(progress):
        rows, grades = select(sql, [query.pk]), final_grades([query])
        editors = {None: ("", None)} | {
            editor.pk: (editor.pseudonym if header is _PUBLIC else editor.name, editor.model_labelled)
            for editor in Editor.objects.filter(pk__in={row[3] for row in rows})
        }
        for candidate, post_id, platform, editor, kind, grade, decides, at, seconds, note, *found in rows:
            final = grades.get(candidate)
            if editor is None:
                kind, grade = (None if final is None else tables.COPY), final
            elif decides:
                kind = tables.WITHDRAWN if kind == Answer.Kind.CLEAR else tables.DECISION
            name, model_labelled = editors[editor]
            row: tuple[Any, ...] = (query.code, post_id, grade, platform, name, kind, model_labelled, final)
            if header is not _PUBLIC:
                row += (at and at.replace(tzinfo=at.tzinfo or UTC), seconds, note, query.words)
            yield (*row, found[0] or "import", *found[1:]) if found else row


def write_queries(out: TextIO, progress: Progress, *, publish: bool = False) -> None:
    fields = (*tables.QUERY_TEXTS, *tables.QUERY_TIMES, *tables.QUERY_NUMBERS)
    rows = (
        [
            query.code,
            query.words,
            *(getattr(query, name) for name in fields),
            "" if publish else " ".join(user.username for user in query.assigned.all()),
        ]
        for query in Query.objects.order_by("pk").prefetch_related("assigned")
    )
    progress.log(f"Wrote {write_csv(out, ('query_id', 'query', *fields, 'assigned'), rows):,} queries.")


def write_qrels(out: TextIO, progress: Progress) -> None:
    written = 0
    for query in _each_query(progress):
        lines = {}
        for post_id, grade in _graded_posts(query):
            if grade is not None and (len(post_id.split()) > 1 or post_id in lines):
                progress.log(
                    f"Left out {post_id!r} of {query.code}: qrels need ids that are unique and have no spaces."
                )
            elif grade is not None:
                lines[post_id] = f"{query.code} 0 {post_id} {grade}\n"
        out.write("".join(lines.values()))
        written += len(lines)
    _sum_up(progress, f"{written:,} grades")


def write_topics(out: TextIO, progress: Progress) -> None:
    topics = [topic_text(query) for query in Query.objects.order_by("pk")]
    out.write("".join(topics))
    progress.log(f"Wrote {len(topics):,} topics.")


def write_quepid(out: TextIO, progress: Progress) -> None:
    for words, count in Counter(Query.objects.values_list("words", flat=True)).items():
        if count > 1:
            progress.log(f"{count} queries have the words {words!r}. Quepid will take them for one.")
    rows = ((query.words, *graded) for query in _each_query(progress) for graded in _graded_posts(query))
    _sum_up(progress, f"{write_csv(out, ('query', 'docid', 'rating'), rows):,} rows")


def _graded_posts(query: Query) -> list[tuple[str, int | None]]:
    grades = final_grades([query])
    posts = select(_POSTS.format(columns="", join="", order=""), [query.pk])
    return [(post_id, grades.get(candidate)) for candidate, post_id in posts]


def _each_query(progress: Progress) -> Iterator[Query]:
    queries = list(Query.objects.order_by("pk"))
    for done, query in enumerate(queries):
        progress.report(done, len(queries), "Exporting")
        yield query


def _sum_up(progress: Progress, written: str) -> None:
    still_open = open_disagreements()
    line = f"Wrote {written}. Disagreements still open: {still_open:,}"
    line += "; for those the lower median stands." if still_open else "."
    progress.log(line + (" Some grades are model-labelled." if has_model_labels() else ""))
