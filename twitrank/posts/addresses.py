"""Where a post or an account is on its own platform."""

import re
from urllib.parse import quote

_BLUESKY_POST = re.compile(r"at://([\w.:%-]+)/app\.bsky\.feed\.post/([\w.:~-]+)")


def post_address(platform: str, post_id: str) -> str:
    """Empty where the id is not one that the platform gave."""
    if platform == "x" and post_id.isdigit():
        return f"https://x.com/i/status/{post_id}"
    if platform == "weibo" and post_id.isdigit():
        return f"https://m.weibo.cn/detail/{post_id}"
    if platform == "bluesky" and (parts := _BLUESKY_POST.fullmatch(post_id)):
        return f"https://bsky.app/profile/{parts[1]}/post/{parts[2]}"
    if platform == "mastodon" and post_id.startswith("https://"):
        return post_id
    return ""


def account_address(platform: str, handle: str, account_id: str) -> str:
    if platform == "x" and handle:
        return f"https://x.com/{quote(handle, safe='')}"
    if platform == "weibo" and account_id.isdigit():
        return f"https://weibo.com/u/{account_id}"
    if platform == "bluesky" and (account_id or handle):
        return f"https://bsky.app/profile/{quote(account_id or handle, safe=':')}"
    if platform == "mastodon" and (parts := re.fullmatch(r"([\w.-]+)@([\w.-]+)", handle)):
        return f"https://{parts[2]}/@{parts[1]}"
    return ""
