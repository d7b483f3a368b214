"""Which posts are the same post: identical text and link, or a plain repost of it."""

import hashlib
import re
import unicodedata

_REPOST_PREFIX = re.compile(r"^(?:rt @[\w.-]+:? )+")


def fingerprint(text: str, link: str = "") -> int:
    """A signed 64-bit number that copies share. Only letter case, spacing and "RT @name:" are set aside."""
    words = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    content = f"{_REPOST_PREFIX.sub('', words)}\n{link}"
    return int.from_bytes(hashlib.blake2b(content.encode(errors="ignore"), digest_size=8).digest(), signed=True)
