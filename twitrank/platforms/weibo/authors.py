"""weibo-crawler and weiboSpider write one file for each account, and name its author only around it."""

import re
from functools import partial
from pathlib import Path

from twitrank.platforms.formats import AuthorFiles
from twitrank.platforms.records import AccountRecord

_CHINESE = re.compile("[\u4e00-\u9fff]")
_EVERYDAY_FOLDERS = re.compile("下载|桌面|文档|数据|结果|文件|微博$")


def author_files(path: Path) -> AuthorFiles | None:
    """For `weibo/<name>/<id>.csv`: the account's row in users.csv, the profile in `<id>.json`, or else the path."""
    user_id, folder = path.name.partition(".")[0], path.parent
    if not user_id.isdecimal():
        return None
    return AuthorFiles(
        account_id=user_id,
        listings=(folder / "users.csv", folder.parent / "users.csv"),
        timeline=folder / f"{user_id}.json",
        guess=partial(_account_of_folder, folder, user_id),
    )


def _account_of_folder(folder: Path, user_id: str) -> AccountRecord:
    name = folder.name if _is_named_for_account(folder, user_id) else ""
    return AccountRecord(platform="weibo", id=user_id, handle=name, name=name)


def _is_named_for_account(folder: Path, user_id: str) -> bool:
    """A file that was copied to "Downloads" is not by someone of that name."""
    if folder.name.isdecimal() or _EVERYDAY_FOLDERS.search(folder.name):
        return False
    others = (file for file in folder.iterdir() if file.is_file() and not file.name.startswith((user_id, ".")))
    return not any(others) and bool(_CHINESE.search(folder.name) or folder.parent.name.lower().startswith("weibo"))
