"""Finds the posts in a JSON value, inside whatever an API or a crawler has wrapped them in."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from twitrank.files.json_values import Json
from twitrank.files.tables import column_key
from twitrank.platforms.formats import JsonShape
from twitrank.posts.formats.column_names import fields_named
from twitrank.posts.formats.known_formats import json_shapes
from twitrank.posts.formats.vocabulary import concepts_of

_DEEPEST = 20
_LIST_KEYS = ("statuses", "results", "tweets", "posts", "data", "items", "records", "rows", "users", "list")
_PROFILE_KEYS = ("user", "author", "profile", "account", "userInfo")
_SAVED_REPLY = {"url", "status", "headers", "body"}  # an HTTP reply as recording tools keep it


class Found(NamedTuple):
    value: Json
    shape: JsonShape | None = None  # without one, it is read as a table's row
    profile: Json | None = None  # the account that stands beside the list that it is in


@lru_cache(maxsize=512)
def _roles(keys: tuple[str, ...], text_key: str) -> tuple[tuple[str, ...], Collection[str]]:
    """The keys that may hold a text, and which of an id, a time and an author the others suggest."""
    texts = tuple(key for key in keys if "text" in fields_named(key) or (text_key and column_key(key) == text_key))
    others = {field for key in keys for field in fields_named(key)} & {"id", "short_id", "created_at", "author"}
    return texts, others


class PostFinder:
    def __init__(self, text_column: str) -> None:
        self._text_key = column_key(text_column)

    def posts_in(self, value: Json) -> list[Found]:
        """An object in which nothing is found is a row all the same, so that its keys can be mapped."""
        if rows := _rows_of_data_frame(value):
            return [found for row in rows for found in self._search(row, 0, is_listed=True) or [Found(row)]]
        if value.keys() >= _SAVED_REPLY:
            return [found for found in self._inside(value["body"], "", 0) if found.shape]
        if found := self._search(value, 0, is_listed=True):
            return found
        lists = [value[key] for key in _LIST_KEYS if isinstance(value.get(key), list)]
        return [Found(each) for each in lists[0] if isinstance(each, dict)] if lists else [Found(value)]

    def _search(self, value: Json, depth: int, is_listed: bool) -> list[Found]:
        for shape in json_shapes():
            if shape.recognises(value):
                return [Found(value, shape)]
        texts, others = _roles(tuple(value), self._text_key)
        has_text = any(isinstance(value[key], str) for key in texts)
        # A post may list its comments, and a wrapper may have a `message` and a time.
        if has_text and ("id" in others or "author" in others or isinstance(value.get("text"), str)):
            return [Found(value)] if others or is_listed else []
        children = [] if depth > _DEEPEST else [(key, self._inside(each, key, depth)) for key, each in value.items()]
        posts = [(key, found) for key, some in children if key not in _PROFILE_KEYS for found in some]
        if not posts:
            is_row = (has_text or self._has_text_below(value)) and (others or is_listed)
            return [Found(value)] if is_row else [found for _, some in children for found in some]
        profile = next((value[key] for key in _PROFILE_KEYS if isinstance(value.get(key), dict)), None)
        if len(posts) == 1 and not posts[0][1].shape and (others or profile) and self._has_text_below(value):
            return [Found(value)]  # its id or its author stands beside the part that has the text
        return [found._replace(profile=found.profile or profile) for _, some in children for found in some]

    def _has_text_below(self, value: Json) -> bool:
        inner = ((key, each) for key, each in value.items() if isinstance(each, dict))
        return any(
            isinstance(text, str) and "text" in fields_named(f"{key}.{name}")
            for key, each in inner
            for name, text in each.items()
        )

    def _inside(self, value: Any, key: str, depth: int) -> list[Found]:
        if isinstance(value, dict):
            return self._search(value, depth + 1, is_listed=False)
        if not isinstance(value, list) or depth > _DEEPEST:
            return []
        items = [
            self._search(each, depth + 1, _names_a_list(key))
            if isinstance(each, dict)
            else self._inside(each, key, depth + 1)
            for each in value
        ]
        if any(some and some[0].value is each and not some[0].shape for some, each in zip(items, value, strict=True)):
            # Among rows, one without a text is a row too, and is reported.
            items = [some or [Found(each)] for some, each in zip(items, value, strict=True) if isinstance(each, dict)]
        return [found for some in items for found in some]


def _names_a_list(key: str) -> bool:
    return key in _LIST_KEYS or concepts_of(key) in (("post",), ("posts",))


def _rows_of_data_frame(value: Json) -> list[Json]:
    """pandas writes a table as columns and rows apart, or as an object or a list for each column."""
    names, data = value.get("columns"), value.get("data")
    if isinstance(names, list) and isinstance(data, list) and all(isinstance(row, list) for row in data):
        return [dict(zip(map(str, names), row, strict=False)) for row in data]
    columns: list[Any] = list(value.values())
    if len(columns) < 2 or type(columns[0]) not in (dict, list):
        return []
    if not any("text" in fields_named(name) and _holds_texts(column) for name, column in value.items()):
        return []
    if all(isinstance(column, list) and len(column) == len(columns[0]) for column in columns):
        return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]
    if all(isinstance(column, dict) and column.keys() == columns[0].keys() for column in columns):
        return [{name: column[row] for name, column in value.items()} for row in columns[0]]
    return []


def _holds_texts(column: Any) -> bool:
    cells: Iterator[Any] = iter(
        column.values() if isinstance(column, dict) else column if isinstance(column, list) else ()
    )
    return isinstance(next(cells, None), str)
