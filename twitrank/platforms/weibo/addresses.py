import re

_POST_ADDRESS = re.compile(
    r"(?:(?:https?:)?//)?(?:\w+\.)?weibo\.(?:com|cn)/(?:\d+|detail|status|comment|repost)/(\d{9,20}|[0-9A-Za-z]{8,11})\b"
)
_PICTURE_ID = re.compile(r"[0-9A-Za-z]{8}[gjlt][0-9a-z]{12,27}")
# Posts, profiles, topics, places, pictures and videos. Its articles are pages like any other.
OWN_PAGE = re.compile(r"https?://(?:[\w.]+\.)?(?:weibo\.(?:com|cn)/(?!ttarticle|article|sinaurl)|sinaimg\.cn/)")


def read_address(url: str) -> tuple[str, str] | None:
    """The id of the post with this address. The address has no name of its author."""
    return (found[1], "") if (found := _POST_ADDRESS.match(url)) else None


def post_address(post_id: str) -> str:
    return f"https://m.weibo.cn/detail/{post_id}" if post_id.isdigit() else ""


def account_address(handle: str, account_id: str) -> str:
    return f"https://weibo.com/u/{account_id}" if account_id.isdigit() else ""


def picture_address(picture_id: str) -> str:
    return f"https://wx1.sinaimg.cn/large/{picture_id}.jpg" if _PICTURE_ID.fullmatch(picture_id) else ""
