"""weibo-crawler and weiboSpider write one file for each account, and name its author only around it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from twitrank.files.json_values import Json, json_objects
from twitrank.files.problems import BadRow, UnreadableFile
from twitrank.files.tables import RawRow, object_row, raw_rows
from twitrank.files.text_files import open_text
from twitrank.platforms.records import AccountRecord
from twitrank.posts.formats.layouts import KNOWN_NAMES
from twitrank.posts.formats.options import ReadOptions
from twitrank.posts.formats.post_rows import RowReader

_CHINESE = re.compile("[\u4e00-\u9fff]")
_EVERYDAY_FOLDERS = re.compile("下载|桌面|文档|数据|结果|文件|微博$")


def is_timeline(item: Json) -> bool:
    return isinstance(item.get("weibo"), list) and isinstance(item.get("user"), dict)


def timeline_author(item: Json) -> AccountRecord | None:
    return next(_accounts(iter([object_row(0, item["user"])])), None)


def author_from_path(path: Path) -> AccountRecord | None:
    """For `weibo/<name>/<id>.csv`: the account's row in users.csv, the profile in `<id>.json`, or else the path."""
    path = path.resolve()
    user_id = path.name.partition(".")[0]
    if not user_id.isdecimal():
        return None
    with suppress(UnreadableFile):
        for listing in (path.parent / "users.csv", path.parent.parent / "users.csv"):
            if listing.is_file() and (account := _listed(listing, listing.stat().st_mtime_ns).get(user_id)):
                return account
        if (timeline := path.with_name(f"{user_id}.json")).is_file():
            with open_text(timeline) as text:
                first = next(json_objects(text, timeline.name), None)
            if isinstance(first, tuple) and is_timeline(first[1]):
                return timeline_author(first[1])
    name = path.parent.name if _is_named_for_account(path.parent, user_id) else ""
    return AccountRecord(platform="weibo", id=user_id, handle=name, name=name)


def _is_named_for_account(folder: Path, user_id: str) -> bool:
    """A file that was copied to "Downloads" is not by someone of that name."""
    if folder.name.isdecimal() or _EVERYDAY_FOLDERS.search(folder.name):
        return False
    others = (file for file in folder.iterdir() if file.is_file() and not file.name.startswith((user_id, ".")))
    return not any(others) and bool(_CHINESE.search(folder.name) or folder.parent.name.lower().startswith("weibo"))


@lru_cache(maxsize=2)
def _listed(listing: Path, changed: int) -> dict[str, AccountRecord]:
    return {account.id: account for account in _accounts(raw_rows(listing, KNOWN_NAMES))}


def _accounts(rows: Iterator[RawRow | BadRow]) -> Iterator[AccountRecord]:
    reader = None
    for row in rows:
        if isinstance(row, RawRow):
            reader = reader or RowReader(row.header, False, ReadOptions())
            if isinstance(account := reader.read(row), AccountRecord):
                yield account
