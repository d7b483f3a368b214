"""Gives queries the settings that files have for them, and takes those back. What somebody set here stays."""

from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from typing import Any

from msgspec import to_builtins

from judging.desk.query_admin import change_rules
from judging.exchange.models import ImportedQuery
from judging.exchange.report import ImportReport
from judging.queries.models import Query
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.people.models import User
from twitrank.posts.models import Import

_FIELDS = {field.name: field for field in Query._meta.fields}
# All that a file may fill in on a query that was made here.
_DESCRIPTIVE = ("description", "place", "headline", "criteria", "event_time", "query_time")

Settings = dict[str, Any]  # fields of a query, with `assigned` as a sorted list of usernames


def add_query(query: Query, settings: Settings, source: Import) -> ImportedQuery:
    vars(query).update({name: value for name, value in settings.items() if name in _FIELDS})
    query.save()
    if "assigned" in settings:
        query.assigned.set(User.objects.filter(username__in=settings["assigned"]))
    defaults = {name: _default(query, name) for name in settings if name != "code"}
    return ImportedQuery.objects.create(
        source=source, query=query, added=True, settings=to_builtins(settings), replaced=to_builtins(defaults)
    )


def apply_settings(query: Query, settings: Settings, source: Import, report: ImportReport) -> ImportedQuery:
    """For a query that the site has. The caller holds its lock."""
    if not Query.objects.filter(pk=query.pk).exists():
        raise UserError(
            gettext("The query {code} was removed while the file was read. Import it again.", code=query.code)
        )
    imported = ImportedQuery(source=source, query=query, settings=to_builtins(settings))
    if settings:
        before = _current(query)
        values = dict(before)
        _take(imported, values, query.imports.order_by("pk"))
        _save(query, before, values)
        if imported.replaced:
            report.changed_queries.append(query.code)
        if not all(_alike(values[name], value) for name, value in settings.items()):
            report.unchanged_queries.append(query.code)
    imported.save()
    return imported


def withdraw_settings(undone: ImportedQuery) -> None:
    """Go back to before this file, and then through the later ones again. The caller holds the query's lock."""
    if not undone.replaced:
        return
    query = undone.query
    imports = list(query.imports.order_by("pk").exclude(pk=undone.pk))
    later = [imported for imported in imports if imported.pk > undone.pk]
    before = _current(query)
    values, set_here = dict(before), set()
    for imported in reversed([undone, *later]):
        given = _from_json(imported.settings)
        for name, earlier in _from_json(imported.replaced).items():
            if name not in set_here and values[name] == given[name]:
                values[name] = earlier
            else:
                set_here.add(name)
    for imported in later:
        _take(imported, values, imports[: imports.index(imported)], set_here)
        imported.save(update_fields=["replaced"])
    _save(query, before, values | {name: before[name] for name in set_here})


def _take(
    imported: ImportedQuery, values: Settings, earlier: Iterable[ImportedQuery], set_here: Collection[str] = ()
) -> None:
    """Change those of the values that are still the default, or still what an earlier file made them."""
    from_files = _from_json({name: file.settings[name] for file in earlier for name in file.replaced})
    replaced = {}
    for name, value in _from_json(imported.settings).items():
        untouched = name == "code" or values[name] == from_files.get(name, _default(imported.query, name))
        allowed = name not in set_here and (imported.query.fixed or name in _DESCRIPTIVE)
        if untouched and allowed and not _alike(values[name], value):
            replaced[name], values[name] = values[name], value
    imported.replaced = to_builtins(replaced)


def _alike(own: Any, given: Any) -> bool:
    """Topics files have no fractions of a second, and every file changes line ends."""
    if isinstance(own, datetime):
        return own.replace(microsecond=0) == given.replace(microsecond=0)
    return own.split() == given.split() if isinstance(own, str) else own == given


def _current(query: Query) -> Settings:
    query.refresh_from_db()
    fields = {name: getattr(query, field.attname) for name, field in _FIELDS.items()}
    return fields | {"assigned": sorted(query.assigned.values_list("username", flat=True))}


def _save(query: Query, before: Settings, after: Settings) -> None:
    changes = {name: value for name, value in after.items() if value != before[name]}
    if "code" in changes and Query.everything.filter(project=query.project_id, code=changes["code"]).exists():
        del changes["code"]
    if "assigned" in changes:
        changes["assigned"] = User.objects.filter(username__in=changes["assigned"])
    if changes:
        change_rules([query], **changes)


def _default(query: Query, name: str) -> Any:
    if name == "rates_importance":  # a sample keeps its scale, whatever is imported or undone
        return query.rates_importance
    return [] if name == "assigned" else query.project.default_rules.get(name, _FIELDS[name].get_default())


def _from_json(stored: Mapping[str, Any]) -> Settings:
    return {name: value if name == "assigned" else _FIELDS[name].to_python(value) for name, value in stored.items()}
