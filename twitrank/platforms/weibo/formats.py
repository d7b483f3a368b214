import re

from twitrank.files.dates import CHINA
from twitrank.platforms.formats import Formats
from twitrank.platforms.records import PostRecord
from twitrank.platforms.weibo import addresses, authors
from twitrank.text.markup import BARE_REPOST_TEXTS, without_closing_buttons


def _repost_text(text: str, author: str, original: str) -> str:
    """A repost that adds no words takes those of its original."""
    return f"{text}//@{author}:{original}" if original and text in ("", *BARE_REPOST_TEXTS) else text


def _complete(post: PostRecord) -> None:
    """An account has one name, which no other may take."""
    post.author, post.author_name = post.author or post.author_name, post.author_name or post.author
    post.author_location = post.author_location.removeprefix("发布于").strip()
    if post.author_verified is None and post.author_verification:
        post.author_verified = True


FORMATS = Formats(
    words={
        "post": "weibo mblog 微博",
        "posts": "weibos",
        "exactid": "mid",
        "shortid": "bid mblogid",
        "like": "attitudes upnum",
        "card": "pageinfo pageinfopage",
    },
    hint=re.compile("微博|博文|weibo|mblog|attitudescount|^(?:bid|mid|upnum|followcount)$"),
    badges=dict.fromkeys(["蓝V", "黄V", "红V", "金V", "橙V"], True) | {"普通用户": False},
    read_address=addresses.read_address,
    own_link=addresses.OWN_PAGE,
    picture_address=addresses.picture_address,
    zone=CHINA,
    author_files=authors.author_files,
    repair_text=without_closing_buttons,
    repost_text=_repost_text,
    complete=_complete,
)
