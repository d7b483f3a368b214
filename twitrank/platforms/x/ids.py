from datetime import UTC, datetime, timedelta

_EPOCH = datetime(2010, 11, 4, 1, 42, 54, 657000, tzinfo=UTC)
_LAST_SEQUENTIAL_ID = 29_700_859_247


def time_of_id(post_id: str) -> datetime | None:
    """When a post was made. Ids have held their time since November 2010."""
    if not (post_id.isascii() and post_id.isdigit()) or not _LAST_SEQUENTIAL_ID < int(post_id) < 2**63:
        return None
    return _EPOCH + timedelta(milliseconds=int(post_id) >> 22)
