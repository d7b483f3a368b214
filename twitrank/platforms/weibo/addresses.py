import re

POST_ADDRESS = re.compile(r"https?://(?:\w+\.)?weibo\.(?:com|cn)/(?:\d+|detail|status|comment)/(?P<id>[0-9A-Za-z]+)")


def post_address(post_id: str) -> str:
    return f"https://m.weibo.cn/detail/{post_id}" if post_id.isdigit() else ""


def account_address(handle: str, account_id: str) -> str:
    return f"https://weibo.com/u/{account_id}" if account_id.isdigit() else ""
