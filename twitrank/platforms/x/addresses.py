import re
from urllib.parse import quote

# Also without the scheme or the host, on a mirror, and inside the address of a web archive's copy.
_POST_ADDRESS = re.compile(
    r"(?:(?:https?://web\.archive\.org/web/\w+/)?(?:https?://)?"
    r"(?:(?:\w+\.)?(?:(?:fx|vx)?twitter|x|fixupx|xcancel)\.com|nitter\.[\w.-]+)(?::\d+)?(?:/#!)?)?"
    r"(?:/i/web|/@?(?P<author>\w*))?/status(?:es)?/(?P<id>\d{1,20})(?![\w.])",
    re.IGNORECASE,
)
_LONGEST_HANDLE = 15
_ANY_AUTHOR = ("i", "_", "user", "anyuser", "username", "undefined", "none")  # X finds a post by its id alone
POST_LINK = re.compile(r"\b(?:twitter|x)\.com/[\w/]{1,40}?/status/(\d{1,20})")
POST_OR_MEDIA = re.compile(r"https?://(?:\w+\.)?(?:twitter|x)\.com/\S*status/")
OWN_PAGE = re.compile(rf"{POST_OR_MEDIA.pattern}|https?://(?:(?:\w+\.)?(?:twitter|x)\.com/\w+/?$|\w+\.twimg\.com/)")
SHORT_LINK = re.compile(r"://t\.co/")


def read_address(url: str) -> tuple[str, str] | None:
    """The id and author of the post with this address."""
    if not (found := _POST_ADDRESS.match(url)):
        return None
    author = found["author"] or ""
    return found["id"], "" if author.lower() in _ANY_AUTHOR or len(author) > _LONGEST_HANDLE else author


def post_address(post_id: str) -> str:
    return f"https://x.com/i/status/{post_id}" if post_id.isdigit() else ""


def account_address(handle: str, account_id: str) -> str:
    return f"https://x.com/{quote(handle, safe='')}" if handle else ""
