from twitrank.files.dates import CHINA
from twitrank.platforms.formats import Formats
from twitrank.platforms.weibo import addresses, authors, layouts
from twitrank.text.markup import BARE_REPOST_TEXTS


def _repost_text(text: str, author: str, original: str) -> str:
    """A repost that adds no words takes those of its original."""
    return f"{text}//@{author}:{original}" if original and text in ("", *BARE_REPOST_TEXTS) else text


FORMATS = Formats(
    layouts=layouts.LAYOUTS,
    list_keys=("weibo",),
    timeline_profile=authors.timeline_profile,
    hint_columns="微博id 微博正文 微博内容 微博链接",
    badges={"蓝V": True, "黄V": True, "红V": True, "金V": True, "普通用户": False},
    post_address=addresses.POST_ADDRESS,
    zone=CHINA,
    repost_text=_repost_text,
)
