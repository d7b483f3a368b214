"""Pinning and banning experts.

A ban holds from the next training on, and no model that learned from a banned expert goes live after it.
"""

from collections import defaultdict
from collections.abc import Iterable

from django.db import transaction
from django.utils import timezone

from ranking.news.models import Expert, ExpertChoice, ExpertSettings
from ranking.registry.models import ModelVersion
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.platforms.registry import PLATFORMS
from twitrank.posts.models import Account
from twitrank.text.unicode import clean_text


def find_account(handle: str) -> Account:
    """By "handle" or "@handle"; where several platforms have it, by "platform:handle"."""
    handle = clean_text(handle).strip()
    platform, _, rest = handle.lower().partition(":")
    if rest and platform in (*PLATFORMS, ""):
        accounts = Account.objects.filter(platform=platform, handle_key=rest.lstrip("@"))
    else:
        accounts = Account.objects.filter(handle_key=handle.lower().lstrip("@"))
    # A handle can pass to somebody else, so the newest account that has it is meant.
    found = {account.platform: account for account in accounts.exclude(handle_key="").order_by("pk")}
    if not found:
        raise UserError(
            gettext("No stored account has the handle “{handle}”. Import or fetch its posts first.", handle=handle)
        )
    if len(found) > 1:
        spellings = " or ".join(f"{platform}:{account.handle}" for platform, account in found.items())
        raise UserError(
            gettext(
                "“{handle}” is a handle on several platforms. Write {spellings}.", handle=handle, spellings=spellings
            )
        )
    return next(iter(found.values()))


@transaction.atomic
def choose(accounts: Iterable[Account], pinned: bool | None) -> None:
    """Pin, ban, or with None leave it to the PA score again. It takes effect at the next training."""
    for account in accounts:
        if pinned is None:
            ExpertChoice.objects.filter(account=account).delete()
        else:
            ExpertChoice.objects.update_or_create(account=account, defaults={"pinned": pinned})
        note_change()


def note_change() -> None:
    ExpertSettings.objects.update_or_create(pk=1, defaults={"changed_at": timezone.now()})


def banned_experts(version: ModelVersion) -> dict[str, str]:
    """Their names, by language."""
    names = defaultdict(list)
    banned = Expert.objects.filter(version=version, account__expert_choice__pinned=False)
    for expert in banned.select_related("account").defer("increment").order_by("language", "member_index"):
        names[expert.language].append(str(expert.account))
    return {language: ", ".join(each) for language, each in names.items()}


def refuse_banned_experts(version: ModelVersion) -> None:
    if banned := banned_experts(version):
        raise UserError(
            gettext(
                "This model cannot go live: it learned from {values}, which an admin has banned. Train again, or"
                " lift the ban on the Experts page.",
                values=", ".join(banned.values()),
            )
        )
