"""What a platform charges, in US dollars. An author who comes with a post may be charged, so we count as if so."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Protocol


@dataclass(frozen=True)
class Prices:
    post: Decimal
    user: Decimal

    def of(self, posts: int = 0, users: int = 0) -> Decimal:
        return posts * self.post + users * self.user


class Budget(Protocol):
    prices: Prices

    def left(self) -> Decimal: ...

    def reserve(self, dollars: Decimal) -> None:
        """Count this as spent, or raise OverBudget."""

    def release(self, dollars: Decimal) -> None:
        """Give back the part of a reservation that was not used."""
