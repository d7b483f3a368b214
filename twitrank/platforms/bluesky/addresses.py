"""A post's id is its at:// URI, an account's is its DID, and a handle is a domain name."""

import re
from urllib.parse import quote

_POST_URI = re.compile(r"at://([\w.:%-]+)/app\.bsky\.feed\.post/([\w.:~-]+)")
_POST_PAGE = re.compile(r"(?:https?://)?(?:\w+\.)?bsky\.app/profile/([\w.:%-]+)/post/([\w.:~-]+)")


def post_uri(repository: str, key: str) -> str:
    return f"at://{repository}/app.bsky.feed.post/{key}"


def other_uri(uri: str, handle: str, did: str) -> str:
    """A URI names the author by DID or, where it was made from the post's page, by handle."""
    parts = _POST_URI.fullmatch(uri)
    repository = parts and (handle if parts[1].startswith("did:") else did)
    return post_uri(repository, parts[2]) if parts and repository else ""


def read_address(url: str) -> tuple[str, str] | None:
    """The id and author's handle of the post with this page or URI."""
    if not (found := _POST_URI.match(url) or _POST_PAGE.match(url)):
        return None
    return post_uri(found[1], found[2]), "" if found[1].startswith("did:") else found[1]


def post_address(post_id: str) -> str:
    parts = _POST_URI.fullmatch(post_id)
    return f"https://bsky.app/profile/{parts[1]}/post/{parts[2]}" if parts else ""


def account_address(handle: str, account_id: str) -> str:
    name = account_id or handle
    return f"https://bsky.app/profile/{quote(name, safe=':')}" if name else ""


def did_of(uri: str) -> str:
    return uri.removeprefix("at://").partition("/")[0]


def is_own_domain(handle: str) -> bool:
    """Few on Bluesky have the badge. There, a handle on the account's own domain proves who it is."""
    return "." in handle and not handle.endswith((".bsky.social", ".invalid"))
