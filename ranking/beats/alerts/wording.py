"""An alert as a reader gets it. It is worded when it is sent, so that a held one has no erased text and no old mark."""

from collections.abc import Sequence
from typing import NamedTuple

from ranking.beats.alerts.history import MARKS
from ranking.beats.alerts.triggers import ORDER, OUTCOME, STORY, SURGE
from ranking.beats.models import Alert
from ranking.inbox.models import Item
from ranking.news import events
from ranking.news.display.event_cards import load_event_cards
from ranking.news.methods.headline import split_headline
from ranking.news.models import Event, FactCheck, Report
from ranking.news.models.stories import with_mark
from ranking.news.outlets import outlets_among
from twitrank.core.plurals import counted
from twitrank.core.translation import gettext, gettext_lazy
from twitrank.posts.models import Account
from twitrank.text.languages.rules import Toll

_LABELS = {
    (Alert.Kind.NEW, ""): gettext_lazy("New event"),
    (Alert.Kind.DEVELOPMENT, Toll.DEAD): gettext_lazy("Death toll"),
    (Alert.Kind.DEVELOPMENT, Toll.MISSING): gettext_lazy("People missing"),
    (Alert.Kind.DEVELOPMENT, Toll.INJURED): gettext_lazy("People injured"),
    (Alert.Kind.DEVELOPMENT, Toll.EVACUATED): gettext_lazy("Evacuation"),
    (Alert.Kind.DEVELOPMENT, ORDER): gettext_lazy("Safety order"),
    (Alert.Kind.DEVELOPMENT, OUTCOME): gettext_lazy("Outcome"),
    (Alert.Kind.DEVELOPMENT, STORY): gettext_lazy("Major development"),
    (Alert.Kind.DEVELOPMENT, SURGE): gettext_lazy("Sudden rise in reports"),
}
_WARNINGS = {
    FactCheck.DISPUTED: gettext_lazy("An editor has marked this as disputed"),
    FactCheck.FALSE: gettext_lazy("An editor has marked this as false"),
}


class Wording(NamedTuple):
    event: int  # as it is numbered now
    post: int
    text: str
    detail: str
    path: str

    def as_item(self) -> Item:
        return Item(text=self.text, detail=self.detail, path=self.path, event=self.event, post_id=self.post)


def label(kind: str, matter: str) -> str:
    return _WARNINGS[FactCheck(kind)] if kind in MARKS else _LABELS[Alert.Kind(kind), matter]


def word(alerts: Sequence[Alert]) -> dict[int, Wording]:
    """By alert. One that is left out has lost its point: its event is hidden or gone, or its mark was taken back."""
    reports = _reports({alert.post_id for alert in alerts if alert.post_id})
    unquoted = [alert for alert in alerts if alert.post_id not in reports]
    heads = _heads({alert.event for alert in unquoted if not alert.matter})
    outlets = outlets_among(
        Account.objects.filter(pk__in={r.account_key for r in [*reports.values(), *heads.values()]})
    )
    wordings = {}
    for alert in alerts:
        report = reports.get(alert.post_id or 0) or (None if alert.matter else heads.get(alert.event))
        if report and _still_holds(alert, report):
            wordings[alert.pk] = _wording(alert, report, outlets)
    return wordings


def _reports(keys: set[int]) -> dict[int, Report]:
    return Report.objects.select_related("story__event", "post__account").in_bulk(keys)


def _heads(event_ids: set[int]) -> dict[int, Report]:
    """For alerts whose own post has been erased: the one that heads the event now."""
    if not event_ids:
        return {}
    current = events.current_ids(event_ids)
    leads = {card.event.pk: card.head.story.lead_id for card in load_event_cards(set(current.values()))}
    reports = _reports(set(leads.values()))
    return {event: reports[leads[now]] for event, now in current.items() if leads.get(now) in reports}


def _still_holds(alert: Alert, report: Report) -> bool:
    story, event = report.story, report.story.event
    if story.hidden or event.hidden:
        return False
    if alert.kind in MARKS:
        return alert.kind == (story.fact_check if alert.matter else event.fact_check)
    return story.fact_check != FactCheck.FALSE


def _wording(alert: Alert, report: Report, outlets: set[int]) -> Wording:
    story, event, account = report.story, report.story.event, report.post.account
    parts = [str(label(alert.kind, alert.matter))]
    if account:  # only an outlet goes by its name, since anybody can take that
        parts.append(str(account) if account.pk in outlets or not account.handle else f"@{account.handle}")
    if alert.kind not in MARKS:
        parts.append(_support(event))
    text = (not alert.matter and event.title) or story.title or split_headline(report.post.text).title
    mark = alert.kind if alert.kind in MARKS else story.fact_check
    return Wording(event.pk, report.pk, with_mark(text, mark), " · ".join(parts), event.get_absolute_url())


def _support(event: Event) -> str:
    return gettext("One account so far") if event.accounts == 1 else counted(event.accounts, "independent account")
