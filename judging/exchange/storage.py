"""Writes what a file says of one query's candidates."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import msgspec
from django.db import transaction

from judging.desk.candidate_states import announce_grades, update_states
from judging.exchange.entries import FileEntry
from judging.exchange.lifecycle import refuse_if_undone
from judging.exchange.merge import GROUPS_A_TRANSACTION, Merge
from judging.exchange.models import ImportedCandidate, ImportedQuery
from judging.exchange.report import ImportReport
from judging.queries.candidates import add_candidates
from judging.queries.models import Query
from twitrank.core.errors import UserError
from twitrank.core.sql import chunks, insert_rows
from twitrank.core.translation import gettext
from twitrank.posts.models import Post, StoreState

_ENTRIES_A_TRANSACTION = 900


@contextmanager
def writing_to(query: Query) -> Iterator[None]:
    """A transaction in which no other import, undo or editor touches the query, or removes a post or an editor."""
    with transaction.atomic():
        StoreState.lock()
        query.lock()
        yield


def save_entries(imported: ImportedQuery, entries: Mapping[int, FileEntry], report: ImportReport) -> None:
    """The record comes first, so that an undo finds all of an import that was interrupted."""
    _record(imported, entries)
    by_origin = defaultdict[str, dict[int, Any]](dict)
    for post, entry in entries.items():
        by_origin[entry.found_by][post] = entry.counts
    for found_by, counts in by_origin.items():
        report.candidates += add_candidates(imported.query, counts, found_by, counts)
    _merge(imported, {post: entry for post, entry in entries.items() if entry.answers or entry.supersedes}, report)


def _record(imported: ImportedQuery, entries: Mapping[int, FileEntry]) -> None:
    for posts in chunks(entries, _ENTRIES_A_TRANSACTION):
        encoded = {post: msgspec.json.encode(entries[post]).decode() for post in posts}
        with _still_wanted(imported):
            known = set(imported.query.candidates.filter(post__in=posts).values_list("post", flat=True))
            stored = Post.objects.filter(pk__in=posts).values_list("pk", flat=True)
            rows = [(imported.pk, post, post not in known, encoded[post]) for post in stored]
            insert_rows(ImportedCandidate, ("imported_query", "post", "added", "entry"), rows)


def _merge(imported: ImportedQuery, entries: Mapping[int, FileEntry], report: ImportReport) -> None:
    query = imported.query
    groups = {copy_key: None for post, copy_key in query.candidates.values_list("post", "copy_key") if post in entries}
    for copy_keys in chunks(groups, GROUPS_A_TRANSACTION):
        with _still_wanted(imported):
            merge = Merge(query, copy_keys)
            report.answers += merge.apply(entries, imported.source_id)
            merge.save()
            update_states(query, copy_keys)
    if groups:
        announce_grades(query.pk)


@contextmanager
def _still_wanted(imported: ImportedQuery) -> Iterator[None]:
    with writing_to(imported.query):
        refuse_if_undone(imported.source)
        if not ImportedQuery.objects.filter(pk=imported.pk).exists():
            raise UserError(gettext("The query {code} was purged while the import ran.", code=imported.query.code))
        yield
