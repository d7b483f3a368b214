"""Labels of news as a table: post_id, news and importance. They are stored as the grades of a sample."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from django.utils.text import slugify

from judging.desk.final_grades import has_model_labels, open_disagreements
from judging.desk.news_labels import final_labels
from judging.exchange.records import FileQuery, Judgment, Problems, Scale
from judging.exchange.tables import JUDGMENT_COLUMNS, POST_ID_NAMES, read_rows
from judging.projects.models import Project
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress
from twitrank.core.sql import chunks
from twitrank.core.translation import gettext
from twitrank.files.problems import quoted
from twitrank.files.reading import Reading
from twitrank.files.spreadsheet import write_csv
from twitrank.files.tables import RawRow, TableRow, column_key, find_columns, raw_rows
from twitrank.files.values import is_unknown, parse_flag, parse_id
from twitrank.platforms.registry import canonical_name
from twitrank.posts.models import Post
from twitrank.text.unicode import clean_text

_COLUMNS = {
    "post_id": [*POST_ID_NAMES, "id"],
    "news": ["is_news"],
    **{name: [] for name in ("importance", "test", "platform")},
    **{name: JUDGMENT_COLUMNS[name] for name in ("editor", "note", "model_labelled")},
}
_HEADER = ("post_id", "news", "importance")
_NEWS_WORDS = {"news": True, "not news": False}


class _Label(NamedTuple):
    judgment: Judgment
    rated: bool  # it is news, with an importance
    test: bool | None


def has_labels(path: Path) -> bool:
    """A table that has the posts' text too is a file of posts."""
    spellings = {name: [name, *others] for name, others in (_COLUMNS | {"text": ["full_text", "content"]}).items()}
    with closing(raw_rows(path, {column_key(name) for names in spellings.values() for name in names})) as rows:
        header = next((row.header for row in rows if isinstance(row, RawRow)), ())
    found = find_columns(header, spellings)
    return "post_id" in found and "news" in found and "text" not in found


def read_labels(
    path: Path, scale: Scale, reading: Reading, test_percent: int | None
) -> tuple[list[FileQuery], list[Judgment]]:
    """The samples, which are named after the file, and their labels. `scale` maps the importance."""
    problems, labels = Problems(path.name), list[_Label]()
    for row in read_rows(path, _COLUMNS, ["post_id", "news"], problems, reading):
        try:
            labels.append(_label(row, scale))
        except ValueError as error:
            problems.add(row.line, error)
    _find_contradictions(labels, problems)
    problems.refuse_if_any()
    if not labels:
        raise UserError(gettext("{name} has no labels.", name=path.name))

    name, samples = clean_text(path.name.split(".")[0])[:60].strip() or "labels", dict[str, FileQuery]()
    any_rated = any(label.rated for label in labels)
    for judgment, rated, test in labels:
        # A sample has one scale and one share for testing, so a file that mixes them makes several.
        rates_importance = any_rated and (rated or not judgment.grade)
        percent = test_percent if test is None else 100 * test
        remarks = [] if rates_importance else ["news or not"]
        remarks += [] if test is None else ["test" if test else "training"]
        words = f"{name} ({', '.join(remarks)})" if remarks else name
        judgment.code = slugify(words, allow_unicode=True) or "labels"
        details: dict[str, Any] = {"rates_importance": rates_importance}
        if percent is not None:
            details["test_percent"] = percent
        samples.setdefault(
            judgment.code, FileQuery(line=judgment.line, code=judgment.code, words=words, details=details)
        )
    return list(samples.values()), [label.judgment for label in labels]


def _label(row: TableRow, scale: Scale) -> _Label:
    judgment = Judgment(
        line=row.line,
        post_id=parse_id(row["post_id"]),
        platform=canonical_name(row["platform"].lower()),
        editor=row["editor"],
        note=row["note"],
        model_labelled=bool(parse_flag(row["model_labelled"])),
    )
    if not judgment.post_id:
        raise ValueError(gettext("it has no post_id"))
    news, importance = _news(row["news"]), _importance(row["importance"], scale)
    if importance and not news:
        raise ValueError(
            gettext("it has the importance {importance}, but is not labelled as news", importance=importance)
        )
    if news and importance == 0:
        raise ValueError(gettext("news has an importance of 1, 2 or 3, not 0 (map the scale, as in 0=1,1=2,2=3)"))
    if news is not None:  # otherwise the post waits for editors
        judgment.kind, judgment.grade = "grade", importance or int(news)
    return _Label(judgment, bool(importance), parse_flag(row["test"]))


def _news(cell: str) -> bool | None:
    if cell.lower() in _NEWS_WORDS:
        return _NEWS_WORDS[cell.lower()]
    try:
        return None if is_unknown(cell) else parse_flag(str(Scale()[cell]) if cell[0].isdigit() else cell)
    except ValueError:
        raise ValueError(gettext("news is 1 or 0, not {cell}", cell=quoted(cell))) from None


def _importance(cell: str, scale: Scale) -> int | None:
    try:
        return scale[cell]
    except ValueError:
        raise ValueError(
            gettext("the importance {cell} is not 1, 2 or 3 (map the scale, as in 4=3,5=3)", cell=quoted(cell))
        ) from None


def _find_contradictions(labels: list[_Label], problems: Problems) -> None:
    first = dict[tuple[str, str, str], Judgment]()
    for judgment, _, _ in labels:
        earlier = first.setdefault((judgment.platform, judgment.post_id, judgment.editor), judgment)
        if earlier.grade != judgment.grade:
            cause = gettext(
                "the post {post_id} has another label on line {line}",
                post_id=quoted(judgment.post_id),
                line=earlier.line,
            )
            problems.add(judgment.line, gettext("{cause}; add an editor column if they are two people's", cause=cause))


def write_labels(out: TextIO, progress: Progress, *, project: Project | None = None, whole: bool = False) -> None:
    """The final labels. `whole` adds each post's platform, and whether it is set aside for testing."""
    project = project or only_news_project()
    if project is None or not project.labels_news:
        raise UserError(gettext("Name a project that labels news, with --project. `twitrank project list` shows them."))
    header = (*_HEADER, "platform", "test") if whole else _HEADER
    written = write_csv(out, header, (row[: len(header)] for row in _label_rows(project)))
    samples = project.queries.all()
    marked = gettext(" Some labels are model-labelled.") if has_model_labels(samples) else ""
    progress.log(
        gettext(
            "Wrote {written:,} labels. Disagreements still open: {open_disagreements:,}.{marked}",
            written=written,
            open_disagreements=open_disagreements(samples),
            marked=marked,
        )
    )


def _label_rows(project: Project) -> Iterator[tuple[Any, ...]]:
    for labels in chunks(final_labels(project), 900):
        posts = Post.objects.only("source_id", "spelling", "platform").in_bulk([label.post for label in labels])
        for label in labels:
            if post := posts.get(label.post):
                yield post.public_id, int(label.news), label.importance, post.platform, int(label.test)


def only_news_project() -> Project | None:
    projects = list(Project.objects.filter(asks=Project.Asks.NEWS)[:2])
    return projects[0] if len(projects) == 1 else None
