import string
from datetime import UTC, datetime, timedelta

_BASE62 = string.digits + string.ascii_lowercase + string.ascii_uppercase
_EPOCH = datetime.fromtimestamp(515_483_463, UTC)
_IDS_WITH_A_TIME = range(3_400_000_000_000_000, 10**16)  # from 2012


def time_of_id(post_id: str) -> datetime | None:
    """When a post was made: the id's high bits count seconds."""
    digits = canonical_id(post_id)
    if len(digits) != 16 or not (digits.isascii() and digits.isdigit()) or int(digits) not in _IDS_WITH_A_TIME:
        return None
    return _EPOCH + timedelta(seconds=int(digits) >> 22)


def canonical_id(post_id: str) -> str:
    """The id in digits. Weibo also writes each group of seven digits as four in base 62."""
    if len(post_id) > 11 or post_id.isdigit() or not (post_id.isascii() and post_id.isalnum()):
        return post_id
    number = 0
    padded = post_id.rjust(12, "0")
    for start in (0, 4, 8):
        group = 0
        for character in padded[start : start + 4]:
            group = group * 62 + _BASE62.index(character)
        if group >= 10**7:
            return post_id
        number = number * 10**7 + group
    return str(number)
