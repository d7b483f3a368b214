import re
from urllib.parse import quote

POST_ADDRESS = re.compile(
    r"https?://(?:\w+\.)?(?:twitter|x)\.com/(?:i/web|i|(?P<author>\w+))/status(?:es)?/(?P<id>\d+)"
)
POST_LINK = re.compile(r"\b(?:twitter|x)\.com/[\w/]{1,40}?/status/(\d{1,20})")
POST_OR_MEDIA = re.compile(r"https?://(?:\w+\.)?(?:twitter|x)\.com/\S*status/")
SHORT_LINK = re.compile(r"://t\.co/")


def post_address(post_id: str) -> str:
    return f"https://x.com/i/status/{post_id}" if post_id.isdigit() else ""


def account_address(handle: str, account_id: str) -> str:
    return f"https://x.com/{quote(handle, safe='')}" if handle else ""
