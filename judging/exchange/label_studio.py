"""A Label Studio project's JSON export: tasks, each with its `data` and its `annotations`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct, ValidationError, convert, field, structs

from judging.exchange.records import Judgment, Problems, Scale, query_code
from judging.exchange.tables import GRADE_NAMES, POST_ID_NAMES, QUERY_NAMES, parse_seconds
from twitrank.core.translation import gettext
from twitrank.files.dates import parse_time
from twitrank.files.json_values import json_objects
from twitrank.files.problems import BadRow
from twitrank.files.spreadsheet import plain_cell
from twitrank.files.tables import column_key, describe_header, find_columns
from twitrank.files.text_files import open_text
from twitrank.files.values import parse_id
from twitrank.platforms.records import PostRecord, content_id
from twitrank.text.unicode import clean_text

_DATA = {
    name: [name, *others]
    for name, others in {
        **QUERY_NAMES,
        "post_id": [*POST_ID_NAMES, "id_str", "id"],
        "text": ["full_text", "tweet", "post"],
        **{name: [] for name in ("platform", "link", "author", "created_at")},
    }.items()
}


class _Value(Struct):
    choices: list[str | int] = []
    rating: float | None = None
    number: float | None = None
    text: list[str] | str = []

    def grades(self) -> list[str]:
        return [str(value) for value in (*self.choices, self.rating, self.number) if value is not None]


class _Result(Struct):
    from_name: str = ""
    type: str = ""
    value: _Value = field(default_factory=_Value)


class _Annotation(Struct):
    result: list[_Result] = []
    completed_by: int | str | dict[str, Any] | None = None
    was_cancelled: bool = False
    ground_truth: bool = False
    created_at: str | None = None
    updated_at: str | None = None
    lead_time: float | str | None = None


class _Task(Struct):
    data: dict[str, Any]
    annotations: list[_Annotation] = []


def read_tasks(path: Path, scale: Scale) -> list[Judgment]:
    problems, judgments = Problems(path.name), list[Judgment]()
    with open_text(path) as text:
        for item in json_objects(text, path.name):
            if isinstance(item, BadRow):
                problems.add(item.line, item.cause)
                continue
            line, task = item
            try:
                judgments += _judgments(line, convert(task, _Task, strict=False), scale)
            except (ValueError, ValidationError) as error:
                # An export is often one long line, so the task's id is the better pointer.
                problems.add(line, gettext("task {task}: {error}", task=str(task.get("id", ""))[:20], error=error))
    problems.refuse_if_any()
    return judgments


def _judgments(line: int, task: _Task, scale: Scale) -> Iterator[Judgment]:
    header, values = tuple(task.data), list(task.data.values())
    indexes = find_columns(header, _DATA)
    data = {name: clean_text(plain_cell(values[indexes[name]])).strip() if name in indexes else "" for name in _DATA}
    if not (data["query"] or data["query_id"]) or not (data["post_id"] or data["text"]):
        raise ValueError(
            gettext(
                "its data needs a query, and a post_id or text, but has {columns}",
                columns=describe_header(header),
            )
        )
    post = PostRecord(
        id=parse_id(data["post_id"]),
        platform=data["platform"].lower(),
        created_at=parse_time(data["created_at"]),
        text=data["text"],
        link=data["link"],
        author=data["author"],
    )
    candidate = Judgment(
        line=line,
        code=query_code(data["query_id"]),
        words=data["query"],
        post_id=post.id or content_id(post),
        platform=post.platform,
        post=post if post.text else None,
    )
    yield candidate
    for annotation in task.annotations:
        grade = None if annotation.was_cancelled else scale[_grade_cell(annotation.result)]
        notes = [result.value.text for result in annotation.result if result.type == "textarea"]
        answer = structs.replace(
            candidate,
            kind="skip" if grade is None else "grade",
            grade=grade,
            editor=_editor(annotation.completed_by),
            at=parse_time(annotation.updated_at or annotation.created_at or ""),
            seconds=parse_seconds(plain_cell(annotation.lead_time)),
            note=clean_text("\n".join(note if isinstance(note, str) else "\n".join(note) for note in notes)).strip(),
        )
        yield answer
        if annotation.ground_truth and grade is not None:
            yield structs.replace(answer, decides=True)


def _grade_cell(results: list[_Result]) -> str:
    scored = [result for result in results if result.value.grades()]
    named = [result for result in scored if column_key(result.from_name) in ("grade", *GRADE_NAMES)]
    cells = [cell for result in named or scored for cell in result.value.grades()]
    if len(cells) > 1:
        raise ValueError(gettext("an annotation has several choices; name the control that holds the grade 'grade'"))
    return cells[0] if cells else ""


def _editor(person: int | str | dict[str, Any] | None) -> str:
    if isinstance(person, dict):
        person = person.get("email") or person.get("id")
    name = clean_text(str(person or ""))
    return f"label-studio-{name}" if name.isdecimal() else name
