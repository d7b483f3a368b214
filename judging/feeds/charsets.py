"""Brings a feed into UTF-8, so that it can be checked as bytes before any parser sees it."""

import re
from contextlib import suppress

import chardet
from requests.utils import guess_json_utf

_IN_HEADER = re.compile(r"charset=[\"']?([\w.:-]+)", re.IGNORECASE)
_IN_DECLARATION = re.compile(r"<\?xml[^>]*encoding=[\"']([\w.:-]+)")
_DECLARATION = re.compile(r"\A\ufeff?(?:\s*<\?xml\s[^>]*>)?")
_LONGEST_DECLARATION = 200
_SUPERSETS = {"gb2312": "gb18030"}  # feeds that name the first use characters of the second


def as_utf8(body: bytes, content_type: str) -> bytes:
    """Without its XML declaration, which may name another encoding."""
    return _DECLARATION.sub("", _decode(body, content_type)).encode()


def _decode(body: bytes, content_type: str) -> str:
    """By the first that fits: the reply's charset, the document's own, the Unicode form of its first bytes, a guess."""
    found = (_IN_HEADER.search(content_type), _IN_DECLARATION.search(body[:_LONGEST_DECLARATION].decode("latin-1")))
    named = [match[1].lower() for match in found if match]
    # A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    encodings = [_SUPERSETS.get(name, name) for name in named if not name.startswith("utf-16")]
    for encoding in (*encodings, guess_json_utf(body) or "utf-8"):
        with suppress(LookupError, UnicodeError):
            return body.decode(encoding)
    return body.decode(chardet.detect(body)["encoding"] or "cp1252", errors="replace")
