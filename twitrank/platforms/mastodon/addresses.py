import re

_HANDLE = re.compile(r"(?P<name>[\w.-]+)@(?P<server>[\w.-]+)")


def post_address(post_id: str) -> str:
    return post_id if post_id.startswith("https://") else ""


def account_address(handle: str, account_id: str) -> str:
    parts = _HANDLE.fullmatch(handle)
    return f"https://{parts['server']}/@{parts['name']}" if parts else ""
