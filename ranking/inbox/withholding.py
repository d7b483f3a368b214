"""Which items may not be shown or sent, such as those about a hidden event. Higher apps register the rules.

The rules are applied each time that a message is read or delivered, so there is nothing to withdraw or to put back.
"""

from django.db.models import Exists, QuerySet

from ranking.inbox.models import Item

_rules: list[Exists] = []


def withhold(rule: Exists) -> None:
    """No item is shown or sent while `rule` holds. It names the item's fields with `OuterRef`."""
    _rules.append(rule)


def shown_items() -> QuerySet[Item]:
    return Item.objects.filter(*(~rule for rule in _rules))
