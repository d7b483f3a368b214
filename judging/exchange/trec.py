"""TREC's files: topics, qrels and runs."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from judging.exchange.records import FileQuery, Judgment, Problems, Scale, query_code
from judging.exchange.runs import read_runs
from judging.queries.models import Query
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.files.dates import parse_time
from twitrank.files.text_files import UNDECODABLE, UNDECODABLE_CAUSE, lines_of, open_text
from twitrank.files.values import parse_id
from twitrank.platforms.x.ids import time_of_id

_LONGEST_TOPIC = 100_000
_TAG = re.compile(r"<(/?[a-z]{1,20})>", re.IGNORECASE)
_LABEL = re.compile(r"^\s*(?:Number|Topic|Description|Narrative):", re.IGNORECASE)
_MICROBLOG_NUMBER = re.compile(r"MB(\d{1,6})", re.IGNORECASE)
# <desc> and <narr> are TREC's own. Other readers of topics pass over the last two.
_TEXT_TAGS = {"desc": "description", "narr": "criteria", "headline": "headline", "place": "place"}
_TIME_TAGS = {"querytime": "query_time", "eventtime": "event_time"}


def qrels_code(code: str) -> str:
    """The topic that TREC Microblog calls MB001 is 1 in its qrels."""
    number = _MICROBLOG_NUMBER.fullmatch(code)
    return str(int(number[1])) if number else code


def read_topics(path: Path) -> list[FileQuery]:
    problems, topics = Problems(path.name), []
    for line, tags in _topic_tags(path, problems):
        try:
            details: dict[str, Any] = {name: tags.get(tag) for tag, name in _TEXT_TAGS.items()}
            # The id is the surer of the two: the topics of 2014 say EST where they mean UTC.
            if query_time := time_of_id(tags.get("querytweettime", "")):
                tags.pop("querytime", None)
            details |= {name: parse_time(tags.get(tag, "")) for tag, name in _TIME_TAGS.items()}
            details["query_time"] = query_time or details["query_time"]
            if not tags.get("num"):
                raise ValueError(gettext("the topic has no <num>"))
        except ValueError as error:
            problems.add(line, error)
        else:
            words = tags.get("query") or tags.get("title", "")
            given = {name: value for name, value in details.items() if value}
            topics.append(FileQuery(line=line, code=query_code(tags["num"]), words=words, details=given))
    problems.refuse_if_any()
    return topics


def _topic_tags(path: Path, problems: Problems) -> Iterator[tuple[int, dict[str, str]]]:
    """Topics are not XML: there is no root, and a tag may end where the next begins."""
    start, tag, tags = 0, "", defaultdict[str, str](str)
    for number, line in _lines(path, problems):
        for index, piece in enumerate(_TAG.split(line)):
            if index % 2 == 0:
                tags[tag] += piece if start and tag[:1] != "/" else ""
                if len(tags[tag]) > _LONGEST_TOPIC:
                    raise UserError(
                        gettext(
                            "{name}: the topic on line {start} has over {longest_topic:,} characters.",
                            name=path.name,
                            start=start,
                            longest_topic=_LONGEST_TOPIC,
                        )
                    )
            elif (tag := piece.lower()) == "top":
                if start:
                    problems.add(start, gettext("the topic has no </top>"))
                start, tags = number, defaultdict(str)
            elif tag == "/top" and start:
                yield start, {name: html.unescape(_LABEL.sub("", text)).strip() for name, text in tags.items()}
                start = 0
    if start:
        problems.add(start, gettext("the topic has no </top>"))


def topic_text(query: Query) -> str:
    tags = {"num": f"Number: {query.code}", "title": query.words}
    tags |= {tag: getattr(query, name) for tag, name in _TEXT_TAGS.items()}
    tags |= {tag: _topic_time(getattr(query, name)) for tag, name in _TIME_TAGS.items()}
    lines = [f"<{tag}> {_escaped(tag, text)} </{tag}>" for tag, text in tags.items() if text]
    return "\n".join(["<top>", *lines, "</top>", "", ""])


def _escaped(tag: str, text: str) -> str:
    escaped = html.escape(text, quote=False)
    # Words that happen to start like one of TREC's labels must not be read as one.
    return escaped.replace(":", "&#58;", 1) if tag != "num" and _LABEL.match(text) else escaped


def _topic_time(time: datetime | None) -> str:
    return time.astimezone(UTC).strftime("%a %b %d %H:%M:%S +0000 %Y") if time else ""


def read_qrels(path: Path, scale: Scale) -> list[Judgment]:
    problems, judgments = Problems(path.name), []
    for line, (code, _, post_id, cell) in _columns(path, 4, gettext("query, iteration, post and grade"), problems):
        try:
            grade = scale[cell]
            kind = "" if grade is None else "grade"
            judgments.append(Judgment(line=line, code=code, post_id=parse_id(post_id), kind=kind, grade=grade))
        except ValueError as error:
            problems.add(line, error)
    problems.refuse_if_any()
    return judgments


def read_run(path: Path, depth: int) -> list[Judgment]:
    """The top of each ranking, as candidates."""
    return [
        Judgment(line=each.line, code=code, post_id=each.post_id, source=f"pool: {tag}")
        for tag, run in read_runs(path).items()
        for code, ranking in run.items()
        for each in ranking[:depth]
    ]


def _columns(path: Path, width: int, names: str, problems: Problems) -> Iterator[tuple[int, list[str]]]:
    for number, line in _lines(path, problems):
        cells = line.split()
        if not cells or cells[0].startswith("#"):
            continue
        if len(cells) == width:
            yield number, cells
        else:
            problems.add(number, gettext("it has {count} columns instead of {names}", count=len(cells), names=names))


def _lines(path: Path, problems: Problems) -> Iterator[tuple[int, str]]:
    with open_text(path) as text:
        for number, line in enumerate(lines_of(text, path.name), 1):
            if UNDECODABLE in line:
                problems.add(number, UNDECODABLE_CAUSE)
            else:
                yield number, line.rstrip("\r\n").removeprefix("\ufeff") + "\n"
