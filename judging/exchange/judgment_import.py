"""Judgments in: from a file of any known kind, or from a collection folder."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from judging.exchange import label_studio, labels, repeats, tables, trec
from judging.exchange.destination import project_for_judgments, project_for_labels
from judging.exchange.editors import assign_editors
from judging.exchange.entries import FileAnswer, FileEntry, Signature, pair_up
from judging.exchange.lifecycle import add_report, finish_upload, running
from judging.exchange.lookup import PostName, QueryLookup, find_posts
from judging.exchange.options import Options
from judging.exchange.recognition import COLLECTION_TABLES, collection_file, kind_of
from judging.exchange.records import FileQuery, Judgment, Problems, Scale
from judging.exchange.report import ImportReport, missing_advice
from judging.exchange.storage import save_entries
from judging.queries.models import Query
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress
from twitrank.core.sql import chunks
from twitrank.core.translation import gettext, gettext_lazy
from twitrank.files.reading import Reading
from twitrank.jobs.uploads import unpacked_upload
from twitrank.posts.models import Import, Post
from twitrank.posts.store import StoreResult, store
from twitrank.text.unicode import clean_text

_FORMAT_NAMES = {
    "topics": gettext_lazy("TREC topics"),
    "qrels": gettext_lazy("TREC qrels"),
    "run": gettext_lazy("a TREC run"),
    "label studio": gettext_lazy("Label Studio’s JSON"),
}


def import_judgments(source: Import, path: Path, options: Options, progress: Progress) -> None:
    """Import one file as a part of `source`, whose notes get the report."""
    options.check()
    grades = Scale(options.scale)
    kind, topics, judgments = kind_of(path), list[FileQuery](), list[Judgment]()
    queries = QueryLookup(project_for_labels(options) if kind == "labels" else project_for_judgments(options))
    if kind in _FORMAT_NAMES:
        source.reading.add_layout(path.name, _FORMAT_NAMES[kind], {})
    match kind:
        case "topics":
            topics = trec.read_topics(path)
            for topic in topics:
                topic.code = topic.code if topic.code in queries.by_code else trec.qrels_code(topic.code)
        case "queries":
            topics = tables.read_queries(path, source.reading)
        case "qrels":
            judgments = trec.read_qrels(path, grades)
        case "run":
            judgments = trec.read_run(path, options.depth)
        case "labels":
            topics, judgments = labels.read_labels(path, grades, source.reading, options.test_percent)
        case "label studio":
            judgments = label_studio.read_tasks(path, grades)
        case _:  # which says what column is missing, if this is no judgments table either
            judgments = tables.read_judgments(path, grades, source.reading)
    problems = Problems(path.name)
    queries.add_topics(topics, problems)
    _load(source, queries, judgments, problems, options, progress)


def import_collection(source: Import, folder: Path, options: Options, progress: Progress) -> None:
    """Import a collection's queries and judgments. Its posts are stored first, like any others."""
    progress.report(0, None, gettext("Reading judgments"))
    _load(source, *_read_collection(folder, options, source.reading), options, progress)


def check_collection(folder: Path, options: Options) -> None:
    """Raise what `import_collection` would for bad queries or grades, before any post has been stored."""
    queries, judgments, problems = _read_collection(folder, options, Reading())
    _find_queries(queries, judgments, problems)
    problems.refuse_if_any()


def _read_collection(folder: Path, options: Options, reading: Reading) -> tuple[QueryLookup, list[Judgment], Problems]:
    options.check()
    queries_file, judgments_file, history_file = (collection_file(folder, stem) for stem in COLLECTION_TABLES)
    if not (queries_file or judgments_file):
        raise UserError(
            gettext("{name} is no collection: it has neither queries.csv nor judgments.csv.", name=folder.name)
        )
    queries, grades = QueryLookup(project_for_judgments(options)), Scale(options.scale)
    if queries_file:
        problems = Problems(queries_file.name)
        queries.add_topics(tables.read_queries(queries_file, reading), problems)
        problems.refuse_if_any()
    judgments = tables.read_judgments(judgments_file, grades, reading) if judgments_file else []
    for earlier in tables.read_judgments(history_file, grades, reading) if history_file else []:
        earlier.replaced = True
        judgments.append(earlier)
    return queries, judgments, Problems((judgments_file or folder).name)


def import_upload(progress: Progress, upload: int, source: int | None, options: Mapping[str, Any]) -> str:
    """The job behind the exchange page. One that was queued without an import starts its own."""
    record = Import.objects.filter(pk=source or progress.checkpoint.get("source", 0)).first()
    if record and progress.checkpoint.get("done"):
        return record.summary
    with unpacked_upload(upload) as path:
        record = record or Import.objects.create(name=clean_text(path.name))
        progress.checkpoint["source"] = record.pk
        progress.save_checkpoint()
        with running(record):
            import_judgments(record, path, msgspec.convert(options, Options), progress)
    finish_upload(upload, progress)
    return record.summary


def _find_queries(queries: QueryLookup, judgments: list[Judgment], problems: Problems) -> dict[tuple[str, str], Query]:
    """The query for each code and wording that the judgments use."""
    named, seen = {}, set()
    for judgment in judgments:
        if (name := (judgment.code, judgment.words)) not in seen:
            seen.add(name)
            try:
                named[name] = queries.find(*name)
            except ValueError as error:
                problems.add(judgment.line, error)
        if (judgment.grade or 0) > 1 and name in named and not named[name].rates_importance:
            problems.add(judgment.line, gettext("its sample asks only whether a post is news: 0 or 1"))
    return named


def _load(
    source: Import,
    queries: QueryLookup,
    judgments: list[Judgment],
    problems: Problems,
    options: Options,
    progress: Progress,
) -> None:
    named = _find_queries(queries, judgments, problems)
    keys = find_posts(judgments, problems)
    problems.refuse_if_any()
    stored = _store_posts(source, judgments, keys)
    missing = list({j.post_id: None for j in judgments if j.post_id and (j.platform, j.post_id) not in keys})
    if missing and not keys:
        raise UserError(
            gettext(
                "{name} was not imported: none of its posts is stored, {advice}",
                name=problems.name,
                advice=missing_advice(missing),
            )
        )

    report = ImportReport(posts=stored.added, other_texts=stored.clashes, missing=missing)
    imported = queries.save(source, report)
    entries = defaultdict[Query, dict[int, FileEntry]](dict)
    for judgment in judgments:
        if key := keys.get((judgment.platform, judgment.post_id)):
            by_post = entries[named[judgment.code, judgment.words]]
            if key not in by_post:
                by_post[key] = FileEntry(found_by=judgment.source[:100] or "import", counts=judgment.counts)
            if judgment.kind:
                by_post[key].answers.append(_answer(judgment, options))
    _attribute(entries, options, report)
    for done, (query, by_post) in enumerate(entries.items()):
        progress.report(done, len(entries), gettext("Importing judgments"))
        save_entries(imported[query], by_post, report)
    add_report(source, report)


def _answer(judgment: Judgment, options: Options) -> FileAnswer:
    signer = "" if judgment.editor else clean_text(options.editor).strip()
    return FileAnswer(
        editor=Signature(judgment.editor or signer, judgment.model_labelled or options.model_labelled),
        kind=judgment.kind,
        grade=judgment.grade,
        note=judgment.note,
        decides=judgment.decides,
        at=judgment.at,
        seconds=judgment.seconds,
        replaced=judgment.replaced,
        vouched=options.our_editors or bool(signer),
    )


def _attribute(entries: Mapping[Query, dict[int, FileEntry]], options: Options, report: ImportReport) -> None:
    """Decide whose each answer is, by comparing the whole file with what the site has."""
    pairs = [pair for query, by_post in entries.items() for pair in pair_up(query, by_post)]
    team = clean_text(options.team).strip()
    if not team:
        repeats.mark_repeated_grades(pairs)
    assign_editors(pairs, team, report)
    # Answers that the admin signs are a separate opinion, however well they agree.
    if not (team or options.editor):
        repeats.match_pseudonyms(pairs)
        repeats.supersede_repeated_grades(pairs)


def _store_posts(source: Import, judgments: Sequence[Judgment], keys: dict[PostName, int]) -> StoreResult:
    """Some files carry their posts' text. Known posts are stored too, so that they outlast another import's undo."""
    records = {(j.platform, j.post_id): j.post for j in judgments if j.post}
    for known in chunks((name for name in records if name in keys), 900):
        platforms = dict(Post.objects.filter(pk__in=[keys[name] for name in known]).values_list("pk", "platform"))
        for platform, post_id in known:
            records[platform, post_id].platform = platforms.get(keys[platform, post_id], platform)
    for (_, post_id), record in records.items():
        record.id = post_id
    stored = store(records.values(), source)
    keys.update(zip(records, stored.keys, strict=True))
    # A post that has just been given its time has a new key, also where the file names it without its text.
    if stored.updated:
        keys.update(find_posts([j for j in judgments if (j.platform, j.post_id) not in records], Problems("")))
    return stored
