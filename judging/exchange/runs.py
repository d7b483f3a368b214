"""Runs: another system's ranked posts for each query, in TREC's six columns or as its tools save them."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from judging.exchange.records import Problems, query_code
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.files import limits
from twitrank.files.grids import is_workbook
from twitrank.files.json_values import looks_like_json
from twitrank.files.parquet import is_parquet
from twitrank.files.problems import BadRow, UnreadableFile, UnreadableValue, quoted
from twitrank.files.tables import column_key, read_table, text_head
from twitrank.files.text_files import UNDECODABLE, UNDECODABLE_CAUSE, lines_of, open_text
from twitrank.files.values import ids_were_rounded, may_be_rounded, parse_id, rounded_id_error
from twitrank.text.unicode import clean_text

MOST_LINES = 5_000_000

_COLUMNS = {
    "query_id": ["qid", "q_id", "topic", "topic_id", "query"],
    "post_id": ["docno", "docid", "document_id", "corpus_id", "pid", "tweet_id", "post", "id"],
    "score": ["sim", "similarity"],
    "rank": [],
    "tag": ["run", "run_id", "run_name", "system", "name"],
}
_QUERY_NAMES, _POST_NAMES = ({column_key(each) for each in [name, *_COLUMNS[name]]} for name in ("query_id", "post_id"))
_LINES_ABOVE_A_HEADER = 30
_SEPARATORS = re.compile(r"[,;|\t]")
_SCORES_BY_POST = re.compile(r'\s*\{\s*(?:"[^"]*"\s*:\s*\{\s*\}\s*,\s*)*"[^"]*"\s*:\s*\{')
_TWO_READINGS = re.compile(r"[+-]?\d{1,3}(?:[.,]\d{3}){2,}")


class Retrieved(NamedTuple):
    """In falling order, these stand as trec_eval ranks them: by score, then by id, whatever the rank column says."""

    score: float
    post_id: str
    line: int


class _Entry(NamedTuple):
    line: int
    code: str
    post_id: str
    score: str
    rank: str = ""
    tag: str = ""


Rankings = dict[str, list[Retrieved]]  # by query id, best first


def read_runs(path: Path) -> dict[str, Rankings]:
    """The file's runs by their tags. A file with any bad line is refused whole."""
    problems = Problems(path.name)
    runs: defaultdict[str, defaultdict[str, list[Retrieved]]] = defaultdict(lambda: defaultdict(list))
    for count, entry in enumerate(_entries(path, problems)):
        if count == MOST_LINES:
            raise UserError(
                gettext(
                    "{name} has more than {limit:,} lines. Keep the top 1,000 posts of each query.",
                    name=path.name,
                    limit=MOST_LINES,
                )
            )
        try:
            if not (entry.code and (post_id := parse_id(entry.post_id))):
                raise ValueError(gettext("it lacks the id of its query or of its post"))
            score = _number(entry.score, "score") if entry.score or not entry.rank else -_number(entry.rank, "rank")
            runs[entry.tag][query_code(entry.code)].append(Retrieved(score, post_id, entry.line))
        except ValueError as error:
            problems.add(entry.line, error)
    rankings = [ranking for run in runs.values() for ranking in run.values()]
    _check_for_rounding([each for ranking in rankings for each in ranking], problems)
    problems.refuse_if_any()
    if not runs:
        raise UserError(gettext("{name} has no ranked posts.", name=path.name))
    for ranking in rankings:
        ranking.sort(reverse=True)
    return {clean_text(tag): dict(run) for tag, run in runs.items()}


def _check_for_rounding(retrieved: Sequence[Retrieved], problems: Problems) -> None:
    if ids_were_rounded(each.post_id for each in retrieved):
        for each in retrieved:
            if may_be_rounded(each.post_id):
                problems.add(each.line, rounded_id_error(each.post_id))


def _number(cell: str, name: str) -> float:
    if _TWO_READINGS.fullmatch(cell):
        raise UnreadableValue(
            cell, gettext("is a {name} that a spreadsheet has regrouped; use the original file", name=name)
        )
    try:
        number = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        number = math.nan
    if math.isnan(number):
        raise ValueError(gettext("the {name} {cell} is not a number", name=name, cell=quoted(cell)))
    return number


def _entries(path: Path, problems: Problems) -> Iterator[_Entry]:
    head = text_head(path)
    if _SCORES_BY_POST.match(head):
        return _json_entries(path)
    top = head.splitlines()[:_LINES_ABOVE_A_HEADER]
    has_header = any(_is_header(_SEPARATORS.split(line)) for line in top if not line.startswith("#"))
    is_table = has_header or looks_like_json(head) or is_workbook(path) or is_parquet(path)
    return _table_entries(path, problems) if is_table else _line_entries(path, problems)


def _is_header(cells: Sequence[str]) -> bool:
    names = set(map(column_key, cells))
    return bool(names & _QUERY_NAMES and names & _POST_NAMES)


def _table_entries(path: Path, problems: Problems) -> Iterator[_Entry]:
    """As PyTerrier and pandas save results."""
    for row in read_table(path, _COLUMNS, required=["query_id", "post_id"]):
        if isinstance(row, BadRow):
            problems.add(row.line, row.cause)
        else:
            yield _Entry(row.line, *(row[name] for name in _COLUMNS))


def _json_entries(path: Path) -> Iterator[_Entry]:
    """`{query: {post: score}}`, as ranx, BEIR and pytrec_eval have it."""
    with open_text(path) as text:
        content = text.read(limits.UNPACKED_ALLOWANCE)
    try:
        scores = {code: dict(by_post) for code, by_post in json.loads(content, parse_int=str, parse_float=str).items()}
    except (ValueError, TypeError, RecursionError) as error:
        raise UnreadableFile(
            path.name, gettext("it is not JSON of the form {{query: {{post: score}}}} ({error})", error=error)
        ) from error
    for code, by_post in scores.items():
        yield from (_Entry(0, clean_text(code), clean_text(str(key)), str(score)) for key, score in by_post.items())


def _line_entries(path: Path, problems: Problems) -> Iterator[_Entry]:
    with open_text(path) as text:
        for number, line in enumerate(lines_of(text, path.name), 1):
            if UNDECODABLE in line:
                problems.add(number, UNDECODABLE_CAUSE)
                continue
            match _cells(line):
                case []:
                    pass
                case cells if number <= _LINES_ABOVE_A_HEADER and _is_header(cells):
                    pass
                case [code, "Q0" | "q0" | "0" | "1", post_id, rank, score, *tag]:
                    yield _Entry(number, code, post_id, score, rank, " ".join(tag))
                case [code, post_id, rank] if rank.isdecimal():  # MS MARCO's form
                    yield _Entry(number, code, post_id, "", rank)
                case [code, _, post_id, rank, score, tag]:
                    yield _Entry(number, code, post_id, score, rank, tag)
                case cells:
                    problems.add(
                        number,
                        gettext(
                            "it has {count} columns instead of query, Q0, post, rank, score and tag", count=len(cells)
                        ),
                    )


def _cells(line: str) -> list[str]:
    """Parted by spaces or tabs, or else as a spreadsheet saved them. None for a comment or an empty row."""
    line = line.removeprefix("\ufeff").strip(' \t\r\n\x1a,;"')
    if line.startswith(("#", "```")):
        return []
    separator = ";" if ";" in line else ","
    cells = line.split()
    if len(cells) < line.count(separator):
        cells = line.split(separator)
    return [cell.strip(' "') for cell in cells] if '"' in line or separator in line else cells
