"""What a platform's folder tells the reader of posts files: its JSON, its archive, and its tools' tables.

A layout's names are compared by `tables.column_key`, and nested JSON keys count as dotted names. Besides the fields of
PostRecord, a layout can name:

    address          the post's own URL, which may give its id, author and platform
    links            a list of URLs in any notation; the first that leaves the platform becomes `link`
    clock, zone      the time of day and its offset, where they stand apart from the date
    reposted_author  who wrote the reposted post
    reposted_text    its whole text
    deleted          in TwitRank's export, marks a post whose text was erased
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from pathlib import Path

from twitrank.files.json_values import Json
from twitrank.files.tables import column_key
from twitrank.platforms.records import AccountRecord, PostRecord, Record
from twitrank.text.markup import reposted_handle


@dataclass(frozen=True)
class JsonShape:
    name: str
    recognises: Callable[[Json], bool]
    records: Callable[[Json], Iterable[Record]]


@dataclass(frozen=True)
class ArchiveFormat:
    """The folder that a platform gives an account's owner. Its other files are private, and are never opened."""

    name: str
    marker: Path  # a file that every such folder has; the posts are beside it
    posts_file: re.Pattern[str]
    companions: Sequence[str]  # the other files that its reader opens
    recognises: Callable[[str], bool]  # by the start of a file
    open: Callable[[Path, str], Callable[[Json], PostRecord]]  # from a file and its start, the reader of its objects


@dataclass(frozen=True)
class AuthorFiles:
    """Where a tool that writes one file for each account may have put that account's profile."""

    account_id: str
    listings: Sequence[Path]  # tables of accounts
    timeline: Path  # JSON that begins with the profile
    guess: Callable[[], AccountRecord]  # if none of them has it


@dataclass(frozen=True)
class Layout:
    name: str
    marks: str  # the header has all of these; "a|b" is either
    platform: str
    spellings: Mapping[str, str]  # each field's column names, best first
    repair: Callable[[str], str] | None = None  # undoes what the tool did to a text
    id_prefix: str = ""
    address_is_id: bool = False  # the address may be the post's id in another spelling
    optional_prefix: str = ""  # the tool leaves the last columns out of a row, if their names begin so
    local_times: bool = False  # times are in the collector's zone, so the id knows better
    author_files: Callable[[Path], AuthorFiles | None] | None = None  # if rows do not name their author
    holds_accounts: bool = False

    @property
    def columns(self) -> dict[str, list[str]]:
        return {field: names.split() for field, names in self.spellings.items()}

    def fits(self, keys: set[str]) -> bool:
        return all(any(column_key(name) in keys for name in mark.split("|")) for mark in self.marks.split())


def repost_text(text: str, author: str, original: str) -> str:
    """The same text whichever tool saved the repost: some cut the original, and some leave out whose it is."""
    if reposted_handle(text) and not reposted_handle(original):
        return f"{text.partition(': ')[0]}: {original}" if original else text
    return f"RT @{author}: {original or text}" if author else text


def _infer_badge(post: PostRecord) -> None:
    if post.author_verified is None and post.author_verification:
        post.author_verified = True


@dataclass(frozen=True)
class Formats:
    shapes: Sequence[JsonShape] = ()
    archive: ArchiveFormat | None = None
    layouts: Sequence[Layout] = ()
    list_keys: Sequence[str] = ()  # under which its tools' JSON has a list of rows
    timeline_profile: Callable[[Json], Json | None] = lambda item: None  # the author of such a list, if it has one

    # These apply to any table, since they may be what tells its platform.
    hint_columns: str = ""
    badges: Mapping[str, bool] = field(default_factory=dict)  # its words for verified, or not
    post_address: re.Pattern[str] | None = None  # with the group `id`, and perhaps `author`
    own_link: re.Pattern[str] | None = None  # to a quoted post or a picture, which is no page that a post points to
    link_wrapper: re.Pattern[str] | None = None  # its short links

    # These apply to its own posts, in any table.
    zone: tzinfo = UTC  # of times that state none
    repair_text: Callable[[str], str] = str.strip  # where the layout has no repair
    repair_badge: Callable[[PostRecord], None] = _infer_badge
    repost_text: Callable[[str, str, str], str] = repost_text
