from dataclasses import dataclass
from datetime import timedelta


@dataclass(frozen=True)
class Backoff:
    """The pause before something that failed is tried again. It doubles with each failure in a row."""

    first: timedelta
    longest: timedelta

    def pause(self, earlier_failures: int) -> timedelta:
        most_doublings = (self.longest // self.first).bit_length()  # more could overflow
        return min(self.first * 2 ** min(earlier_failures, most_doublings), self.longest)
