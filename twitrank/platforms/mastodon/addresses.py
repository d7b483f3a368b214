"""A post's id is its URI on its own server, and a handle is name@server."""

import re

_HANDLE = re.compile(r"(?P<name>[\w.-]+)@(?P<server>[\w.-]+)")
# Truth Social and Gab run Mastodon's code, but are networks of their own.
POST_ADDRESS = re.compile(
    r"https?://(?!(?:www\.)?(?:truthsocial|gab)\.com/)(?P<server>[\w.-]+)/"
    r"(?:@(?P<page_of>[\w.-]+)(?:/statuses)?|users/(?P<name>[\w.-]+)/statuses|ap/users/\d+/statuses)"
    r"/(?P<number>\d+|[0-9A-Z]{26})(?=$|[/?#])"
)
# Pleroma and Misskey, whose posts reach Mastodon's servers.
_OTHER_SERVERS = re.compile(
    r"https://[\w.-]+/(?:notice/\w{18}|objects/[0-9a-f-]{36}|notes/(?=[a-z]*\d)[0-9a-z]{10,16})"
)


def post_address(post_id: str) -> str:
    return post_id if post_id.startswith("https://") else ""


def account_address(handle: str, account_id: str) -> str:
    parts = _HANDLE.fullmatch(handle)
    return f"https://{parts['server']}/@{parts['name']}" if parts else ""


def read_address(url: str) -> tuple[str, str] | None:
    """The id and author of the post with this page or URI."""
    if not (found := POST_ADDRESS.match(url)):
        return (url, "") if _OTHER_SERVERS.fullmatch(url) else None
    server, name = found["server"], found["page_of"] or found["name"]
    uri = f"https://{server}/users/{name}/statuses/{found['number']}" if found["page_of"] else found[0]
    return uri, f"{name}@{server}" if name else ""
