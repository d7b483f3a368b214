import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from twitrank.files.json_values import Json
from twitrank.platforms.bluesky import addresses, parser
from twitrank.platforms.formats import Formats, JsonShape
from twitrank.platforms.records import PostRecord, Record

_SNAKE = re.compile("_([a-z])")
_RECORD_KEY = re.compile("[2-7a-z]{13}")


@lru_cache(maxsize=1024)
def _camel(key: str) -> str:
    return _SNAKE.sub(lambda found: found[1].upper(), key)


def _in_camel_case(value: Any) -> Any:
    if type(value) is dict:
        return {_camel(key): each if type(each) is str else _in_camel_case(each) for key, each in value.items()}
    return list(map(_in_camel_case, value)) if type(value) is list else value


def _records(item: Json) -> Iterator[Record]:
    """Python's atproto package saves the API's replies with like_count for likeCount."""
    return parser.records(item if "time_us" in item else _in_camel_case(item))


def _complete(post: PostRecord) -> None:
    """A post's id holds its author's DID, where its page has the handle, and some tables only its last part."""
    if post.author.startswith("did:"):
        post.author_id, post.author = post.author, ""
    repository = addresses.did_of(post.id) if post.id.startswith("at://") else ""
    if repository.startswith("did:"):
        post.author_id = repository
    elif post.author_id.startswith("did:") and (repository or _RECORD_KEY.fullmatch(post.id)):
        post.id = addresses.post_uri(post.author_id, post.id.rpartition("/")[2])


FORMATS = Formats(
    shapes=[JsonShape("Bluesky", parser.recognises, _records)],
    words={"post": "skeet bsky bluesky", "userid": "did", "shortid": "rkey"},
    hint=re.compile("^(?:user|author)?did$|bluesky|bsky|skeet"),
    read_address=addresses.read_address,
    own_link=re.compile(r"https?://(?:\w+\.)?bsky\.app/"),
    complete=_complete,
)
