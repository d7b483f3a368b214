from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.utils import timezone
from msgspec import structs

from judging.feeds.headlines import store_news
from judging.imports.dispatch import Choices, import_path
from judging.queries.edits import create_query
from judging.queries.suggestions.builder import suggest
from ranking.front import tasks
from ranking.front.demo.desk import set_up_the_desk
from ranking.front.demo.drawings import draw_pictures
from ranking.front.demo.script import DEMO_LANGUAGES, Script
from ranking.news.pipeline.steps import catch_up
from ranking.news.training.trainer import train as train_news
from ranking.relevance.training import train as train_ranker
from twitrank.core.progress import Progress
from twitrank.core.translation import gettext_lazy
from twitrank.files.spreadsheet import write_csv
from twitrank.jobs.queue import enqueue
from twitrank.platforms.records import PostRecord


def build(progress: Progress) -> None:
    """Fill an empty site. Everything goes in by the way that a user's files would."""
    now = timezone.now()
    scripts = [Script(language, now) for language in DEMO_LANGUAGES]
    with TemporaryDirectory() as folder:
        _import_posts(scripts, Path(folder, "fictional-posts.csv"), progress)
        _import_headlines(scripts, Path(folder, "fictional-headlines.txt"), progress)
        _import_grades(scripts, Path(folder, "model-labelled-grades.csv"), progress)
    train_ranker(progress, force=True)
    train_news(progress, force=True)
    catch_up(progress)
    suggest(progress)
    draw_pictures(post for script in scripts for post in script.posts)
    set_up_the_desk()
    enqueue(tasks.release_demo_post, title=gettext_lazy("Release the demo’s new posts"), key="demo")


def _write(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as out:
        write_csv(out, header, rows)
    return path


def _import_posts(scripts: list[Script], path: Path, progress: Progress) -> None:
    rows = (structs.astuple(post) for script in scripts for post in script.posts)
    import_path(_write(path, PostRecord.__struct_fields__, rows), progress)


def _import_headlines(scripts: list[Script], path: Path, progress: Progress) -> None:
    path.write_text("\n".join(line for script in scripts for line in script.outside_headlines), encoding="utf-8")
    import_path(path, progress, Choices(headlines=True))
    store_news(item for script in scripts for item in script.feed_items)


def _import_grades(scripts: list[Script], path: Path, progress: Progress) -> None:
    events = [event for script in scripts for event in script.events]
    for event in events:
        create_query(
            event.words, code=event.code, place=event.place, event_time=event.start, description=event.description
        )
    rows = ((event.code, *graded) for event in events for graded in event.grades())
    import_path(_write(path, ("query_id", "post_id", "editor", "grade"), rows), progress, Choices(model_labelled=True))
