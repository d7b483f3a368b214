"""Tells what kind of judgments or queries a file holds."""

import re
from pathlib import Path

from judging.exchange import labels, tables
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.files.tables import text_head

COLLECTION_TABLES = ("queries", "judgments", "earlier_judgments")

_TREC_LINES = {
    "qrels": re.compile(r"\S+\s+(?:Q?0|\d(?:\.\d)?)\s+\S+\s+[+-]?\d+(?:\.\d+)?", re.IGNORECASE),
    "run": re.compile(r"\S+\s+Q?0\s+\S+\s+\d+\s+[-+.\deE]+\s+\S+", re.IGNORECASE),
}


def kind_of(path: Path) -> str | None:
    """One of "topics", "qrels", "run", "label studio", "judgments", "labels" and "queries", or else None."""
    head = text_head(path)
    lines = [line.strip() for line in head.splitlines()[:50] if line.strip() and not line.startswith("#")][:5]
    if any(line.lower().startswith("<top>") for line in lines):
        return "topics"
    for kind, shape in _TREC_LINES.items():
        if lines and len(lines[0]) < 1000 and shape.fullmatch(lines[0]):
            return kind
    rows, found, raters = tables.judgment_columns(path)
    header, columns = rows[0].header if rows else (), set(found)
    if "annotations" in header and any(name.startswith("data.") for name in header):
        return "label studio"
    if "post_id" in columns and ("grade" in columns or raters) and columns & {"query_id", "query"}:
        return "judgments"
    if labels.has_labels(path):
        return "labels"
    # BEIR's queries have the same columns as posts, so there alone the name decides.
    if path.name.startswith("queries.") and header[:2] == ("_id", "text"):
        return "queries"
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
        raise UserError(
            gettext(
                "{name} has both {one} and {other}. Keep one of them.",
                name=folder.name,
                one=found[0].name,
                other=found[1].name,
            )
        )
    return found[0] if found else None
