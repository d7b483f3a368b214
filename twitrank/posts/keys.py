"""A post's primary key: the second it was written, then a serial number.

Key order is time order, so the full-text index gives the newest matches first, and a time span is a range of keys.
"""

from datetime import UTC, datetime

SERIAL_BITS = 31
SERIAL_MASK = 2**SERIAL_BITS - 1
_LAST_SECOND = 2**32 - 1


def key_at(when: datetime) -> int:
    """The lowest key that a post of that second can have."""
    return min(max(int(when.timestamp()), 0), _LAST_SECOND) << SERIAL_BITS


def key_range(since: datetime | None, until: datetime | None) -> tuple[int, int]:
    """The lowest and highest key, both ends included."""
    return key_at(since) if since else 0, key_at(until) | SERIAL_MASK if until else 2**63 - 1


def time_of(key: int) -> datetime:
    return datetime.fromtimestamp(key >> SERIAL_BITS, UTC)
