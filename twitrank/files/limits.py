"""What a file may hold. Each limit lies well above what collecting tools write."""

from twitrank.core.translation import gettext_lazy

MB = 1_000_000

MAX_LINE = 32 * MB  # characters in a line, a cell, or one JSON value; a twarc2 page of 500 posts has about 3 million
MAX_NESTING = 200
MAX_COLUMNS = 20_000
MAX_TEXT = 100_000  # characters in a post; X allows 25,000
TEXT_TOO_LONG = gettext_lazy("its text is longer than {limit:,} characters", limit=MAX_TEXT)
MAX_ID = 500
MAX_EMPTY_LINES = 1_100_000  # in a row; Excel can pad a sheet to 1,048,576
MAX_BAD_ROWS_IN_A_ROW = 10_000
MAX_FILES = 100_000  # in a folder or an archive

UNPACKED_ALLOWANCE = 256 * MB
MAX_UNPACKED_RATIO = 200
MAX_UNPACKED = 100_000 * MB


def unpacked_limit(packed_size: int) -> int:
    """The bytes that a compressed file of this size may unpack to."""
    return min(max(UNPACKED_ALLOWANCE, packed_size * MAX_UNPACKED_RATIO), MAX_UNPACKED)
