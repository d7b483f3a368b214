"""The archive that X gives an account's owner. Only public posts are read: never messages or deleted posts."""

import re
from collections.abc import Iterator
from pathlib import Path

from twitrank.core.translation import gettext, gettext_lazy
from twitrank.files import dates
from twitrank.files.json_values import Json, json_objects
from twitrank.files.problems import BadRow, OtherContent
from twitrank.files.text_files import open_text
from twitrank.platforms.api_json import with_author
from twitrank.platforms.formats import ArchiveFormat
from twitrank.platforms.records import AccountRecord, PostRecord
from twitrank.platforms.x import api_v1

_ASSIGNMENT = re.compile(r"\s*window\.YTD\.(\w+)")
_MENTIONS = re.compile(r"(?:@\w+ )*")


class Archive:
    """A posts file names no author and cuts long posts; the files beside it have both."""

    def __init__(self, path: Path, head: str) -> None:
        kind = _ASSIGNMENT.match(head)
        if not kind or kind[1] not in ("tweet", "tweets"):
            raise OtherContent(
                path.name, gettext("it is not the public posts of an X archive; import tweets.js or the zip")
            )
        self.folder = path.parent
        account = next(self._companion("account.js", "account"), {})
        about = next(self._companion("profile.js", "profile"), {}).get("description") or {}
        self.author = AccountRecord(
            platform="x",
            id=account.get("accountId", ""),
            handle=account.get("username", ""),
            name=account.get("accountDisplayName", ""),
            description=about.get("bio", ""),
            location=about.get("location", ""),
        )
        self.notes: dict[int, list[str]] = {}
        for note in self._companion("note-tweet.js", "noteTweet"):
            if made := dates.parse_time(note.get("createdAt", "")):
                self.notes.setdefault(int(made.timestamp()), []).append(note["core"]["text"])

    def _companion(self, name: str, key: str) -> Iterator[Json]:
        if (self.folder / name).is_file():
            with open_text(self.folder / name) as text:
                yield from (item[1].get(key, {}) for item in json_objects(text, name) if not isinstance(item, BadRow))

    def post(self, item: Json) -> PostRecord:
        post = with_author(api_v1.post(item.get("tweet", item)), self.author)
        if self.notes and post.created_at:
            post.text = self._whole_text(post.text, int(post.created_at.timestamp()))
        return post

    def _whole_text(self, text: str, second: int) -> str:
        """A note has no post id. A thread's posts share a time, so the opening words must agree too."""
        mentions = _MENTIONS.match(text)[0]  # type: ignore[index]
        opening = text.removeprefix(mentions).partition("https://")[0][:60].rstrip("… ")
        for note in (note for near in (second, second - 1, second + 1) for note in self.notes.get(near, ())):
            if opening and note.removeprefix(mentions).startswith(opening):
                return mentions + note.removeprefix(mentions)
        return text


FORMAT = ArchiveFormat(
    name=gettext_lazy("X archive"),
    marker=Path("data", "account.js"),
    posts_file=re.compile(r"tweets?(?:-part\d+)?\.js", re.IGNORECASE),
    companions=("account.js", "profile.js", "note-tweet.js"),
    recognises=lambda head: _ASSIGNMENT.match(head) is not None,
    open=lambda path, head: Archive(path, head).post,
)
