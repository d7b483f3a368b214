"""The monthly budget for a platform that costs money. It is nothing until an admin sets it."""

from datetime import UTC, date, datetime, timedelta
from decimal import ROUND_CEILING, Decimal

from django.conf import settings
from django.db.models import F, QuerySet

from judging.sources.models import Connection, MonthlyCost
from twitrank.core.translation import gettext
from twitrank.platforms.costs import Prices
from twitrank.platforms.errors import OverBudget
from twitrank.platforms.registry import APIS, PLATFORMS

_MILLION = 1_000_000


class MonthlyBudget:
    """A reservation is one conditional update, so workers side by side cannot pass the limit together."""

    def __init__(self, platform: str) -> None:
        self.platform, self.label = platform, PLATFORMS[platform]
        self.prices = Prices(post=self._setting("POST_PRICE"), user=self._setting("USER_PRICE"))
        self._month = _this_month()

    def limit(self) -> Decimal:
        chosen = Connection.of(self.platform).monthly_budget
        return self._setting("MONTHLY_BUDGET") if chosen is None else chosen

    def spent(self) -> Decimal:
        cost = self._this_months_row().first()
        return Decimal(cost.microdollars if cost else 0) / _MILLION

    def left(self) -> Decimal:
        return max(self.limit() - self.spent(), Decimal(0))

    def reserve(self, dollars: Decimal) -> None:
        MonthlyCost.objects.get_or_create(platform=self.platform, month=self._month)
        room = self._this_months_row().filter(microdollars__lte=int((self.limit() - dollars) * _MILLION))
        if not room.update(microdollars=F("microdollars") + int(dollars * _MILLION)):
            raise OverBudget(self.shortfall())

    def release(self, dollars: Decimal) -> None:
        self._this_months_row().update(microdollars=F("microdollars") - int(dollars * _MILLION))

    def shortfall(self) -> str:
        if not (limit := self.limit()):
            return gettext("{label} charges by the post, and no monthly budget is set.", label=self.label)
        return gettext(
            "This month's budget of {dollars} for {label} is used up. Raise it, or wait for next month.",
            dollars=dollars(limit),
            label=self.label,
        )

    def search_estimate(self, posts: int) -> Decimal:
        """The most that it can cost: each post has another author, and is read again once its counts have settled."""
        return self.prices.of(posts=2 * posts, users=posts)

    def timelines_estimate(self, accounts: int, posts_each: int) -> Decimal:
        """Each account is found once, and comes again with each page of its posts."""
        return accounts * self.prices.of(posts=2 * posts_each, users=2 + posts_each // 100)

    def _this_months_row(self) -> QuerySet[MonthlyCost]:
        return MonthlyCost.objects.filter(platform=self.platform, month=self._month)

    def _setting(self, name: str) -> Decimal:
        return getattr(settings, f"{self.platform.upper()}_{name}")


def budget_of(platform: str) -> MonthlyBudget | None:
    """None for a platform that is free."""
    return MonthlyBudget(platform) if APIS[platform].prices else None


def dollars(amount: Decimal, rounding: str = ROUND_CEILING) -> str:
    """A cost is rounded up. Round what is left down, so that the two add up to the budget."""
    return f"${amount.quantize(Decimal('0.01'), rounding):,}"


def next_month() -> datetime:
    month = (_this_month() + timedelta(days=31)).replace(day=1)
    return datetime(month.year, month.month, 1, tzinfo=UTC)


def _this_month() -> date:
    return datetime.now(UTC).date().replace(day=1)
