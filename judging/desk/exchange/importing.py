"""Judgments in: from a file of any known kind, or from a collection folder."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from judging.desk.exchange import label_studio, tables, trec
from judging.desk.exchange.matching import PostName, Queries, find_posts
from judging.desk.exchange.merging import Editors, merge_answers
from judging.desk.exchange.records import Judgment, Problems, Scale, Topic
from judging.desk.settling import announce_grades
from judging.queries.candidates import add_candidates
from judging.queries.models import Query
from twitrank.errors import UserError
from twitrank.files.grids import is_workbook
from twitrank.files.problems import quoted
from twitrank.files.tables import RawRow, column_key, find_columns, raw_rows
from twitrank.files.text_files import read_head
from twitrank.jobs.uploads import discard_upload, unpacked_upload
from twitrank.posts.store import store
from twitrank.progress import Progress

DEFAULT_DEPTH = 20

_SPELLINGS = {name: [name, *others] for name, others in tables.JUDGMENT_COLUMNS.items()}
_TREC_LINES = {
    "qrels": re.compile(r"\S+\s+(?:Q?0|\d(?:\.\d)?)\s+\S+\s+[+-]?\d+(?:\.\d+)?", re.IGNORECASE),
    "run": re.compile(r"\S+\s+Q?0\s+\S+\s+\d+\s+[-+.\deE]+\s+\S+", re.IGNORECASE),
}


@dataclass
class Imported:
    """What an import did. As text, it is the line to show."""

    query_keys: list[int]  # of the queries that it added
    candidates: int = 0
    answers: Counter[str] = field(default_factory=Counter)
    missing: list[str] = field(default_factory=list)  # ids of posts that are not stored

    def __str__(self) -> str:
        added = self.answers["added"] + self.answers["replaced"] + self.answers["older"]
        queries = "1 query" if len(self.query_keys) == 1 else f"{len(self.query_keys):,} queries"
        line = f"Added {queries}, {_counted(self.candidates, 'candidate')} and {_counted(added, 'judgment')}."
        remarks = {
            "replaced": "In place of the same editor’s earlier answer",
            "older": "Kept as history, behind a later answer",
            "known": "Here already",
        }
        line += "".join(f" {remark}: {self.answers[key]:,}." for key, remark in remarks.items() if self.answers[key])
        if self.missing:
            posts = _counted(len(self.missing), "post")
            line += f" Left out {posts} that the site does not have, {_missing_advice(self.missing)}"
        return line


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _missing_advice(ids: Sequence[str]) -> str:
    return f"such as {', '.join(map(quoted, ids[:3]))}: import the posts, then this file again."


def kind_of(path: Path) -> str | None:
    """One of "topics", "qrels", "run", "label studio", "judgments" and "queries", or None for any other file."""
    head = "" if is_workbook(path) else read_head(path)
    lines = [line.strip() for line in head.splitlines()[:50] if line.strip() and not line.startswith("#")][:5]
    if any(line.lower().startswith("<top>") for line in lines):
        return "topics"
    for kind, shape in _TREC_LINES.items():
        if lines and len(lines[0]) < 1000 and shape.fullmatch(lines[0]):
            return kind
    known = {column_key(name) for names in _SPELLINGS.values() for name in names}
    row = next((row for row in raw_rows(path, known) if isinstance(row, RawRow)), None)
    header = row.header if row else ()
    if "annotations" in header and any(name.startswith("data.") for name in header):
        return "label studio"
    columns = find_columns(header, _SPELLINGS).keys()
    if {"post_id", "grade"} <= columns and columns & {"query_id", "query"}:
        return "judgments"
    return "queries" if {"query_id", "query"} <= columns and not columns & {"post_id", "text"} else None


def recognise(path: Path | str) -> bool:
    """Whether `import_judgments` reads this file."""
    try:
        return kind_of(Path(path)) is not None
    except UserError:
        return False


def collection_file(folder: Path, stem: str) -> Path | None:
    """The folder's table of this name, in whatever letter case and format it was saved."""
    found = [path for path in sorted(folder.iterdir()) if path.is_file() and path.name.lower().split(".")[0] == stem]
    if len(found) > 1:
        raise UserError(f"{folder.name} has both {found[0].name} and {found[1].name}. Keep one of them.")
    return found[0] if found else None


def import_judgments(
    path: Path | str,
    progress: Progress,
    *,
    scale: str = "",
    editor: str = "",
    model_labelled: bool = False,
    depth: int = DEFAULT_DEPTH,
) -> Imported:
    """Import one file. `editor` signs the rows that name none, and `depth` is how much of a TREC run is pooled."""
    path, grades = Path(path), Scale(scale)
    if depth < 1:
        raise UserError("A run is pooled to a depth of 1 or more.")
    queries, topics, judgments = Queries(), list[Topic](), list[Judgment]()
    match kind_of(path):
        case "topics":
            topics = trec.read_topics(path)
            for topic in topics:
                topic.code = topic.code if topic.code in queries.by_code else trec.qrels_code(topic.code)
        case "queries":
            topics = tables.read_queries(path)
        case "qrels":
            judgments = trec.read_qrels(path, grades)
        case "run":
            judgments = trec.read_run(path, depth)
        case "label studio":
            judgments = label_studio.read_tasks(path, grades)
        case _:  # which says what column is missing, if this is no judgments table either
            judgments = tables.read_judgments(path, grades)
    problems = Problems(path.name)
    queries.add_topics(topics, problems)
    return _load(queries, _signed(judgments, editor, model_labelled), problems, progress)


def import_collection(
    folder: Path | str, progress: Progress, *, scale: str = "", editor: str = "", model_labelled: bool = False
) -> Imported:
    """Import a collection's queries and judgments. Its posts are stored first, like any others."""
    progress.report(0, None, "Reading judgments")
    queries, judgments, problems = _read_collection(Path(folder), Scale(scale))
    return _load(queries, _signed(judgments, editor, model_labelled), problems, progress)


def check_collection(folder: Path | str, scale: str = "") -> None:
    """Raise what `import_collection` would for bad queries or grades, before any post has been stored."""
    queries, judgments, problems = _read_collection(Path(folder), Scale(scale))
    _find_queries(queries, judgments, problems)
    problems.refuse_if_any()


def _read_collection(folder: Path, grades: Scale) -> tuple[Queries, list[Judgment], Problems]:
    queries_file, judgments_file, history_file = (
        collection_file(folder, stem) for stem in ("queries", "judgments", "earlier_judgments")
    )
    if not (queries_file or judgments_file):
        raise UserError(f"{folder.name} is no collection: it has neither queries.csv nor judgments.csv.")
    queries = Queries()
    if queries_file:
        problems = Problems(queries_file.name)
        queries.add_topics(tables.read_queries(queries_file), problems)
        problems.refuse_if_any()
    judgments = tables.read_judgments(judgments_file, grades) if judgments_file else []
    for earlier in tables.read_judgments(history_file, grades) if history_file else []:
        earlier.replaced = True
        judgments.append(earlier)
    return queries, judgments, Problems((judgments_file or folder).name)


def import_upload(progress: Progress, upload_id: int, **options: Any) -> str:
    """The job behind the exchange page."""
    with unpacked_upload(upload_id) as path:
        imported = import_judgments(path, progress, **options)
    discard_upload(upload_id)
    return str(imported)


def _signed(judgments: list[Judgment], editor: str, model_labelled: bool) -> list[Judgment]:
    for judgment in judgments:
        judgment.editor = judgment.editor or editor.strip()
        judgment.model_labelled |= model_labelled
    return judgments


def _find_queries(queries: Queries, judgments: list[Judgment], problems: Problems) -> dict[tuple[str, str], Query]:
    """The query for each code and wording that the judgments use."""
    named, seen = {}, set()
    for judgment in judgments:
        if (name := (judgment.code, judgment.words)) not in seen:
            seen.add(name)
            try:
                named[name] = queries.find(*name)
            except ValueError as error:
                problems.add(judgment.line, error)
    return named


def _load(queries: Queries, judgments: list[Judgment], problems: Problems, progress: Progress) -> Imported:
    named = _find_queries(queries, judgments, problems)
    keys = find_posts(judgments, problems)
    problems.refuse_if_any()
    _store_missing_posts(judgments, keys)
    missing = list({j.post_id: None for j in judgments if j.post_id and (j.platform, j.post_id) not in keys})
    if missing and not keys:
        raise UserError(f"{problems.name} was not imported: none of its posts is stored, {_missing_advice(missing)}")

    queries.save()
    by_query: defaultdict[Query, defaultdict[int, list[Judgment]]] = defaultdict(lambda: defaultdict(list))
    for judgment in judgments:
        if key := keys.get((judgment.platform, judgment.post_id)):
            by_query[named[judgment.code, judgment.words]][key].append(judgment)
    imported, editors = Imported([query.pk for query, _ in queries.new], missing=missing), Editors()
    for done, (query, by_post) in enumerate(by_query.items()):
        progress.report(done, len(by_query), "Importing judgments")
        by_source = defaultdict[str, dict[int, Any]](dict)
        for key, (first, *_) in by_post.items():
            by_source[first.source or "import"][key] = first.counts
        for source, counts in by_source.items():
            imported.candidates += add_candidates(query, counts, source, counts)
        tally = merge_answers(query, by_post, editors)
        imported.answers += tally
        if tally["added"] or tally["replaced"]:
            announce_grades(query.pk)
    return imported


def _store_missing_posts(judgments: Sequence[Judgment], keys: dict[PostName, int]) -> None:
    """Some files carry their posts' text."""
    records = {(j.platform, j.post_id): j.post for j in judgments if j.post and (j.platform, j.post_id) not in keys}
    keys.update(zip(records, store(records.values()).keys, strict=True))
