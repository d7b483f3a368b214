"""The monthly budget for X. It is nothing until an admin sets it."""

from datetime import UTC, date, datetime, timedelta
from decimal import ROUND_CEILING, Decimal

from django.conf import settings
from django.db.models import F

from judging.sources.models import Connection, Spending
from twitrank.platforms.costs import Prices
from twitrank.platforms.errors import OverBudget

_MILLION = 1_000_000


def prices() -> Prices:
    return Prices(post=settings.X_POST_PRICE, user=settings.X_USER_PRICE)


def search_estimate(posts: int) -> Decimal:
    """The most that it can cost: each post has another author, and is read again once its counts have settled."""
    return prices().of(posts=2 * posts, users=posts)


def timelines_estimate(accounts: int, posts_each: int) -> Decimal:
    """Each account is found once, and comes again with each page of its posts."""
    return accounts * prices().of(posts=2 * posts_each, users=2 + posts_each // 100)


def dollars(amount: Decimal) -> str:
    return f"${amount.quantize(Decimal('0.01'), ROUND_CEILING):,}"


def next_month() -> datetime:
    month = (_this_month() + timedelta(days=31)).replace(day=1)
    return datetime(month.year, month.month, 1, tzinfo=UTC)


def _this_month() -> date:
    return datetime.now(UTC).date().replace(day=1)


class MonthlyBudget:
    """A reservation is one conditional update, so workers side by side cannot pass the limit together."""

    def __init__(self) -> None:
        self._month = _this_month()

    def limit(self) -> Decimal:
        chosen = Connection.of("x").monthly_budget
        return settings.X_MONTHLY_BUDGET if chosen is None else chosen

    def spent(self) -> Decimal:
        month = Spending.objects.filter(month=self._month).first()
        return Decimal(month.microdollars if month else 0) / _MILLION

    def left(self) -> Decimal:
        return max(self.limit() - self.spent(), Decimal(0))

    def reserve(self, dollars: Decimal) -> None:
        Spending.objects.get_or_create(month=self._month)
        room = Spending.objects.filter(month=self._month, microdollars__lte=int((self.limit() - dollars) * _MILLION))
        if not room.update(microdollars=F("microdollars") + int(dollars * _MILLION)):
            raise OverBudget(self.shortfall())

    def release(self, dollars: Decimal) -> None:
        Spending.objects.filter(month=self._month).update(microdollars=F("microdollars") - int(dollars * _MILLION))

    def shortfall(self) -> str:
        if not self.limit():
            return "X charges by the post, and no monthly budget is set."
        return f"This month's budget of {dollars(self.limit())} for X is used up. Raise it, or wait for next month."
