"""What a platform's folder tells the reader of posts files: its JSON, its archive, its addresses and its habits."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import tzinfo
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
    """What the general rules for columns cannot know about one tool's table. Most tools need none."""

    name: str
    marks: str  # the header has all of these names
    platform: str
    columns: Mapping[str, str] = field(default_factory=dict)  # a field's column; "" leaves the field unknown
    repair: Callable[[str], str] = str.strip  # undoes what the tool did to a text

    def fits(self, keys: Collection[str]) -> bool:
        return all(column_key(mark) in keys for mark in self.marks.split())


def repost_text(text: str, author: str, original: str) -> str:
    """The same text whichever tool saved the repost: some cut the original, and some leave out whose it is."""
    if reposted_handle(text) and not reposted_handle(original):
        return f"{text.partition(': ')[0]}: {original}" if original else text
    return f"RT @{author}: {original or text}" if author else text


@dataclass(frozen=True)
class Formats:
    shapes: Sequence[JsonShape] = ()
    archive: ArchiveFormat | None = None
    layouts: Sequence[Layout] = ()

    # These apply to any table, since they may be what tells its platform.
    words: Mapping[str, str] = field(default_factory=dict)  # in names of columns, by concept: see vocabulary.py
    hint: re.Pattern[str] | None = None  # found in the `column_key` of names that only its tools use
    badges: Mapping[str, bool] = field(default_factory=dict)  # its words for verified, or not
    read_address: Callable[[str], tuple[str, str] | None] = lambda url: None  # a post's id, and its author or ""
    own_link: re.Pattern[str] | None = None  # to a post, a profile or a picture, which is no page that a post points to
    link_wrapper: re.Pattern[str] | None = None  # its short links
    picture_address: Callable[[str], str] = lambda picture_id: ""  # if the word is the id of one of its pictures

    # These apply to its own posts, in any table but TwitRank's own.
    zone: tzinfo | None = None  # in which it shows every time, if not in each reader's own
    author_files: Callable[[Path], AuthorFiles | None] = lambda path: None  # for a file whose rows name no author
    repair_text: Callable[[str], str] = str.strip
    repost_text: Callable[[str, str, str], str] = repost_text
    complete: Callable[[PostRecord], None] = lambda post: None  # spells id, author and badge as its API does
