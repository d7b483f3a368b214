"""Takes back an import's queries, candidates and answers, as if it had never run. What people did here stays.

Each step is one transaction that also deletes the records it worked from, so an undo can be interrupted, run again,
or run twice at once.
"""

from collections import Counter, defaultdict
from collections.abc import Collection

import msgspec
from django.db.models import QuerySet

from judging.desk.candidate_states import announce_grades, update_states
from judging.desk.models import Claim
from judging.desk.query_admin import withdraw_query
from judging.exchange.entries import FileEntry
from judging.exchange.merge import GROUPS_A_TRANSACTION, Merge
from judging.exchange.models import ImportedCandidate, ImportedQuery
from judging.exchange.query_settings import withdraw_settings
from judging.exchange.storage import writing_to
from judging.queries.models import Candidate, Query
from judging.queries.models.candidate import COUNTS
from twitrank.core.progress import Progress
from twitrank.core.sql import delete_rows
from twitrank.core.translation import gettext
from twitrank.posts.models import Import

_decode_entry = msgspec.json.Decoder(FileEntry).decode


def undo_judgments(source: Import, progress: Progress) -> str:
    """Says what went, or nothing if the import had no queries."""
    counts = Counter[str]()
    files = list(source.imported_queries.select_related("query").order_by("-pk"))
    for done, imported in enumerate(files):
        while True:
            progress.report(done, len(files), gettext("Removing judgments"))
            with writing_to(imported.query):
                if not _withdraw_some_candidates(imported, counts):
                    _withdraw_record(imported, counts)
                    break
        announce_grades(imported.query_id)
    sentences = {
        gettext(
            "Queries removed: {queries:,} of {total:,}.", queries=counts["queries"], total=counts["added queries"]
        ): counts["added queries"],
        gettext(
            "Queries kept for the answers given here or for another import: {kept:,}.", kept=counts["kept"]
        ): counts["kept"],
        gettext("Queries whose settings were put back: {settings:,}.", settings=counts["settings"]): counts["settings"],
        gettext("Candidates removed: {candidates:,}.", candidates=counts["candidates"]): counts["candidates"],
        gettext("Judgments removed: {answers:,}.", answers=counts["answers"]): files,
    }
    return " ".join(sentence for sentence, shown in sentences.items() if shown)


def _withdraw_some_candidates(imported: ImportedQuery, counts: Counter[str]) -> bool:
    """False if none was left."""
    query, own = imported.query, imported.candidates.all()
    records = list(own.order_by("pk").values_list("pk", "post", "added")[:GROUPS_A_TRANSACTION])
    if not records:
        return False
    taken = own.filter(pk__lte=max(pk for pk, _, _ in records))
    copy_keys = set(query.candidates.filter(post__in=taken.values("post")).values_list("copy_key", flat=True))
    taken.delete()

    in_groups = query.candidates.filter(copy_key__in=copy_keys).values("post")
    remaining = _entries_by_file(
        query, ImportedCandidate.objects.filter(imported_query__query=query, post__in=in_groups)
    )
    merge = Merge(query, copy_keys)
    merge.replay(remaining)
    merge.save()
    counts["answers"] += sum(answer.source == imported.source_id for _, answer in merge.withdrawn)

    added = {post for _, post, was_added in records if was_added}
    named_by_others = added & {post for _, entries in remaining for post in entries}
    _pass_to_other_imports(query, named_by_others)
    counts["candidates"] += _remove_unanswered(query, added - named_by_others)
    if copy_keys:
        update_states(query, copy_keys)
    return True


def _remove_unanswered(query: Query, posts: Collection[int]) -> int:
    keys = list(query.candidates.filter(post__in=posts, answers=None).values_list("pk", flat=True))
    Claim.objects.filter(candidate__in=keys).delete()
    delete_rows(Candidate, keys)
    return len(keys)


def _entries_by_file(
    query: Query, rows: QuerySet[ImportedCandidate]
) -> list[tuple[ImportedQuery, dict[int, FileEntry]]]:
    entries = defaultdict[int, dict[int, FileEntry]](dict)
    for file, post, entry in rows.values_list("imported_query", "post", "entry"):
        entries[file][post] = _decode_entry(entry)
    return [(file, entries[file.pk]) for file in query.imports.filter(pk__in=list(entries)).order_by("pk")]


def _pass_to_other_imports(query: Query, posts: Collection[int]) -> None:
    """A candidate that another import names too becomes that import's."""
    named = ImportedCandidate.objects.filter(imported_query__query=query, post__in=posts)
    heirs = {row.post_id: row for row in named.order_by("-imported_query")}
    named.filter(pk__in=[row.pk for row in heirs.values()]).update(added=True)
    origins = defaultdict(list)
    for post, row in heirs.items():
        entry = _decode_entry(row.entry)
        origins[entry.found_by, entry.counts].append(post)
    for (found_by, counts), same in origins.items():
        query.candidates.filter(post__in=same).update(source=found_by, **dict(zip(COUNTS, counts or (), strict=False)))


def _withdraw_record(stale: ImportedQuery, counts: Counter[str]) -> None:
    imported = ImportedQuery.objects.select_related("query").filter(pk=stale.pk).first()
    if imported is None:
        return
    heir = imported.query.imports.exclude(pk=imported.pk).order_by("pk").first()
    if imported.added:
        removed = not heir and withdraw_query(imported.query)
        counts.update(["added queries", "queries" if removed else "kept"])
    if imported.added and heir:
        ImportedQuery.objects.filter(pk=heir.pk).update(added=True)
    # A query that stays for the grades given here keeps the settings under which they were given.
    if heir or not imported.added:
        withdraw_settings(imported)
        if imported.replaced:
            counts["settings"] += 1
    imported.delete()
