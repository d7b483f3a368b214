"""Takes back an import's queries, candidates and answers, as if it had never run. What people did here stays.

Each step is one transaction that also deletes the records it worked from, so an undo can be interrupted, run again,
or run twice at once.
"""

from collections import Counter, defaultdict
from collections.abc import Collection

import msgspec
from django.db.models import QuerySet

from judging.desk.candidate_states import announce_grades, update_states
from judging.desk.query_admin import withdraw_queries
from judging.exchange.entries import FileEntry
from judging.exchange.merge import GROUPS_A_TRANSACTION, Merge
from judging.exchange.models import ImportedCandidate, ImportedQuery
from judging.exchange.query_settings import withdraw_settings
from judging.exchange.storage import writing_to
from judging.queries.models import Candidate, Query
from judging.queries.models.candidate import COUNTS
from twitrank.core.progress import Progress
from twitrank.posts.models import Import

_decode_entry = msgspec.json.Decoder(FileEntry).decode


def undo_judgments(source: Import, progress: Progress) -> str:
    """Says what went, or nothing if the import had no queries."""
    counts = Counter[str]()
    files = list(source.imported_queries.select_related("query").order_by("-pk"))
    for done, imported in enumerate(files):
        while True:
            progress.report(done, len(files), "Removing judgments")
            with writing_to(imported.query):
                if not _withdraw_some_candidates(imported, counts):
                    _withdraw_query(imported, counts)
                    break
        announce_grades(imported.query_id)
    sentences = {
        f"Queries removed: {counts['queries']:,} of {counts['added queries']:,}.": counts["added queries"],
        f"Queries kept for the answers given here or for another import: {counts['kept']:,}.": counts["kept"],
        f"Queries whose settings were put back: {counts['settings']:,}.": counts["settings"],
        f"Candidates removed: {counts['candidates']:,}.": counts["candidates"],
        f"Judgments removed: {counts['answers']:,}.": files,
    }
    return " ".join(sentence for sentence, shown in sentences.items() if shown)


def _withdraw_some_candidates(imported: ImportedQuery, counts: Counter[str]) -> bool:
    """False if none was left."""
    query, own = imported.query, imported.candidates.all()
    posts = list(own.order_by("pk").values_list("post", flat=True)[:GROUPS_A_TRANSACTION])
    if not posts:
        return False
    copy_keys = set(query.candidates.filter(post__in=posts).values_list("copy_key", flat=True))
    in_groups = query.candidates.filter(copy_key__in=copy_keys).values("post")
    added = set(own.filter(post__in=posts, added=True).values_list("post", flat=True))
    own.filter(post__in=posts).delete()

    merge = Merge(query, copy_keys)
    remaining = ImportedCandidate.objects.filter(imported_query__query=query, post__in=in_groups)
    merge.replay(_entries_by_file(query, remaining))
    merge.save()
    counts["answers"] += sum(answer.source == imported.source_id for _, answer in merge.withdrawn)

    unwanted = Candidate.objects.filter(query=query, post__in=added - _hand_over(query, added), answers=None)
    counts["candidates"] += unwanted.only("pk").delete()[1].get(Candidate._meta.label, 0)
    if copy_keys:
        update_states(query, copy_keys)
    return True


def _entries_by_file(
    query: Query, rows: QuerySet[ImportedCandidate]
) -> list[tuple[ImportedQuery, dict[int, FileEntry]]]:
    entries = defaultdict[int, dict[int, FileEntry]](dict)
    for file, post, entry in rows.values_list("imported_query", "post", "entry"):
        entries[file][post] = _decode_entry(entry)
    return [(file, entries[file.pk]) for file in query.imports.filter(pk__in=list(entries)).order_by("pk")]


def _hand_over(query: Query, posts: Collection[int]) -> set[int]:
    """A candidate that another import names too becomes that import's. Returns the posts of those."""
    named = ImportedCandidate.objects.filter(imported_query__query=query, post__in=posts)
    heirs = {row.post_id: row for row in named.order_by("-imported_query")}
    named.filter(pk__in=[row.pk for row in heirs.values()]).update(added=True)
    origins = defaultdict(list)
    for post, row in heirs.items():
        entry = _decode_entry(row.entry)
        origins[entry.found_by, entry.counts].append(post)
    for (found_by, counts), same in origins.items():
        query.candidates.filter(post__in=same).update(source=found_by, **dict(zip(COUNTS, counts or (), strict=False)))
    return set(heirs)


def _withdraw_query(stale: ImportedQuery, counts: Counter[str]) -> None:
    imported = ImportedQuery.objects.select_related("query").filter(pk=stale.pk).first()
    if imported is None:
        return
    heir = imported.query.imports.exclude(pk=imported.pk).order_by("pk").first()
    if imported.added:
        removed = 0 if heir else withdraw_queries([imported.query_id], Progress())
        counts.update({"added queries": 1, "queries": removed, "kept": 1 - removed})
    if imported.added and heir:
        ImportedQuery.objects.filter(pk=heir.pk).update(added=True)
    # A query that stays for the grades given here keeps the settings under which they were given.
    if heir or not imported.added:
        withdraw_settings(imported)
        counts["settings"] += bool(imported.replaced)
    imported.delete()
