"""Queries and judgments as tables: the product's own columns, Quepid's and BEIR's."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from judging.desk.answers import MOST_SECONDS
from judging.desk.models import Answer
from judging.exchange.null_markers import without_null_markers
from judging.exchange.raters import rater_columns
from judging.exchange.records import FileQuery, Judgment, Problems, Scale, query_code
from judging.queries.models.candidate import COUNTS
from twitrank.core.translation import gettext
from twitrank.files.dates import day_comes_first, parse_time
from twitrank.files.problems import BadRow, quoted
from twitrank.files.reading import Reading
from twitrank.files.tables import RawRow, TableRow, column_key, find_columns, raw_rows, read_table
from twitrank.files.values import is_unknown, parse_count, parse_flag, parse_id
from twitrank.platforms.records import PostRecord
from twitrank.platforms.registry import canonical_name
from twitrank.text.unicode import normalize

QUERY_NAMES = {"query_id": ["qid", "topic_id", "topic"], "query": ["query_text", "words"]}
POST_ID_NAMES = ["docid", "tweet_id", "status_id", "document_id", "docno", "corpus_id"]
GRADE_NAMES = ["rating", "relevance", "rel", "label", "judgment", "judgement"]
COUNTS_THEN = tuple(f"{name}_then" for name in COUNTS)
JUDGMENT_COLUMNS = {
    **QUERY_NAMES,
    "post_id": POST_ID_NAMES,
    "grade": [*GRADE_NAMES, "score"],
    "editor": ["annotator", "assessor", "judge", "rater"],
    "time": ["graded_at", "judged_at", "timestamp"],
    "seconds": ["lead_time"],
    "note": ["notes", "comment", "explanation"],
    "model_labelled": ["model_labeled"],
    **{name: [] for name in ("platform", "kind", "final_grade", "text", "found_by", *COUNTS_THEN)},
}

QUERY_TIMES = ("event_time", "query_time", "closed_at")
QUERY_NUMBERS = ("window_days", "opinions", "second_opinion_percent", "seed")
SAMPLE_FIELDS = ("rates_importance", "test_percent")
QUERY_TEXTS = ("description", "place", "headline", "language", "criteria", "order")

# Besides the kinds of answer: an admin's grade or "can't tell" in review, the withdrawal of that, and a copy that
# another's grade covers.
DECISION, WITHDRAWN, COPY = "decision", "withdrawn", "copy"
_KINDS = frozenset(Answer.Kind.values)
_ALL_KINDS = (*Answer.Kind.values, DECISION, WITHDRAWN, COPY)

_SAMPLE_ROWS = 200
_FREE_TEXTS = ("editor", "note", "description", "place", "headline", "criteria")


def read_rows(
    path: Path, columns: Mapping[str, Sequence[str]], required: Collection[str], problems: Problems, reading: Reading
) -> Iterator[TableRow]:
    told = iter([reading])  # only the first time that the file is read

    def read() -> Iterator[TableRow | BadRow]:
        return read_table(path, columns, required, next(told, None), short_rows=True)

    for row in without_null_markers(read, free_texts=_FREE_TEXTS, verbatim=(*QUERY_NAMES, "text")):
        if isinstance(row, BadRow):
            problems.add(row.line, row.cause)
        else:
            yield row


def read_queries(path: Path, reading: Reading) -> list[FileQuery]:
    problems = Problems(path.name)
    names = {"query_id": [*QUERY_NAMES["query_id"], "id"], "query": [*QUERY_NAMES["query"], "text"]}  # as in BEIR
    columns = names | {
        name: list[str]() for name in (*QUERY_TIMES, *QUERY_NUMBERS, *QUERY_TEXTS, *SAMPLE_FIELDS, "assigned")
    }
    rows = list(read_rows(path, columns, ["query_id", "query"], problems, reading))
    day_first = day_comes_first(row[name] for row in rows for name in QUERY_TIMES)
    topics = []
    for row in rows:
        try:
            details: dict[str, Any] = {name: _query_text(name, row[name]) for name in QUERY_TEXTS}
            details |= {name: parse_time(row[name], day_first=day_first) for name in QUERY_TIMES}
            details |= {name: parse_count(row[name]) for name in QUERY_NUMBERS}
            details["rates_importance"] = parse_flag(row["rates_importance"])
            details["test_percent"] = parse_count(row["test_percent"])
            if not (code := query_code(row["query_id"])):
                raise ValueError(gettext("it has no query_id"))
        except ValueError as error:
            problems.add(row.line, error)
        else:
            given = {name: value for name, value in details.items() if value is not None}
            topics.append(
                FileQuery(line=row.line, code=code, words=row["query"], details=given, assigned=row["assigned"].split())
            )
    problems.refuse_if_any()
    return topics


def _query_text(name: str, cell: str) -> str | None:
    return cell if cell and (name in _FREE_TEXTS or not is_unknown(cell)) else None


def judgment_columns(path: Path) -> tuple[list[RawRow], Collection[str], list[str]]:
    """The first rows, which of JUDGMENT_COLUMNS they have, and the raters if each has a column of grades."""
    spellings = {name: [name, *others] for name, others in JUDGMENT_COLUMNS.items()}
    known = {column_key(name) for names in spellings.values() for name in names}
    with closing(raw_rows(path, known)) as all_rows:
        rows = [row for row in islice(all_rows, _SAMPLE_ROWS) if isinstance(row, RawRow)]
    found = find_columns(rows[0].header if rows else (), spellings)
    if "text" in found and "grade" in found and column_key(rows[0].header[found["grade"]]) == "score":
        del found["grade"]  # a table of posts, with some model's score
    may_have_raters = "post_id" in found and "grade" not in found and "editor" not in found
    return rows, found, rater_columns(rows, known, "text" in found) if may_have_raters else []


def _by_rater(rows: Iterable[TableRow], raters: Mapping[str, str]) -> Iterator[TableRow]:
    """A row for each grade that was given, or one for a post that nobody graded."""
    for row in rows:
        graded = [{"editor": name, "grade": row[key]} for key, name in raters.items() if not is_unknown(row[key])]
        yield from (TableRow(row.line, row.values | answer) for answer in graded or [{}])


def read_judgments(path: Path, scale: Scale, reading: Reading) -> list[Judgment]:
    problems = Problems(path.name)
    code_of = cache(query_code)
    judgments, timed = [], []
    raters = {gettext("the grades of {name}", name=name): name for name in judgment_columns(path)[2]}
    columns = JUDGMENT_COLUMNS | {key: [name] for key, name in raters.items()}
    rows = read_rows(path, columns, ["post_id"] if raters else ["post_id", "grade"], problems, reading)
    for row in _by_rater(rows, raters) if raters else rows:
        try:
            judgments.append(_judgment(row, scale, code_of))
        except ValueError as error:
            problems.add(row.line, error)
        else:
            if row["time"]:
                timed.append((judgments[-1], row["time"]))
    # Whether 01/02 is in January can only be told from the whole column.
    day_first = day_comes_first(cell for _, cell in timed)
    for judgment, cell in timed:
        try:
            judgment.at = parse_time(cell, day_first=day_first)
        except ValueError as error:
            problems.add(judgment.line, error)
    problems.refuse_if_any()
    return judgments


def _judgment(row: TableRow, scale: Scale, code_of: Callable[[str], str]) -> Judgment:
    cells = row.values
    grade = scale[cells["grade"]]
    judgment = Judgment(
        line=row.line, code=code_of(cells["query_id"]), words=cells["query"], post_id=parse_id(cells["post_id"])
    )
    if not (judgment.code or judgment.words):
        raise ValueError(gettext("it has neither a query_id nor a query"))
    # Quepid lists a query that has no results yet on a row of its own.
    if not judgment.post_id and (grade is not None or not judgment.words):
        raise ValueError(gettext("it has no post_id"))
    kind = cells["kind"].lower()
    if kind and kind not in _ALL_KINDS:
        raise ValueError(gettext("the kind {kind} is none of {kinds}", kind=quoted(kind), kinds=", ".join(_ALL_KINDS)))
    judgment.decides = kind in (DECISION, WITHDRAWN)
    judgment.note = cells["note"]
    # A copy whose grade was changed in a spreadsheet has a grade of its own.
    covered = kind == COPY and cells["final_grade"] in ("", cells["grade"])
    if grade is not None and not covered:
        judgment.kind, judgment.grade = "grade", grade
    elif kind == DECISION:
        judgment.kind = "cant_tell"
    elif kind in _KINDS and kind != "grade":
        judgment.kind = kind
    elif judgment.note or kind == WITHDRAWN:
        judgment.kind = "clear"
    judgment.platform = canonical_name(cells["platform"].lower())
    judgment.editor = cells["editor"]
    if cells["model_labelled"]:
        judgment.model_labelled = bool(parse_flag(cells["model_labelled"]))
    if cells["seconds"]:
        judgment.seconds = parse_seconds(cells["seconds"])
    if cells["found_by"]:
        judgment.source = cells["found_by"]
        judgment.counts = tuple(parse_count(cells[name]) for name in COUNTS_THEN)
    if cells["text"]:
        judgment.post = PostRecord(id=judgment.post_id, platform=judgment.platform, text=cells["text"])
    return judgment


def parse_seconds(cell: str) -> float | None:
    if is_unknown(cell):
        return None
    try:
        seconds = float(normalize("NFKC", cell).replace(",", "."))
    except ValueError:
        seconds = -1
    if not 0 <= seconds < MOST_SECONDS:
        raise ValueError(gettext("{cell} is not a number of seconds", cell=quoted(cell)))
    return seconds
