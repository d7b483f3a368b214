from typing import Any

from twitrank.core.translation import gettext

_WORDED = frozenset({"label", "notes"})


def in_readers_language(part: Any, key: str = "") -> Any:
    """A stored report with its English labels and notes translated. Notes with figures stay as written."""
    if isinstance(part, dict):
        return {name: in_readers_language(value, name) for name, value in part.items()}
    if isinstance(part, list):
        return [in_readers_language(value, key) for value in part]
    return gettext(part) if part and key in _WORDED else part
