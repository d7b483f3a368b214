"""Whether a newly trained version goes live, and the words that say why.

Unasked, it goes live only if it is no worse than the live model. Each kind's app makes the comparison.
"""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from ranking.registry.kinds import KINDS
from ranking.registry.models import ModelVersion
from ranking.registry.versions import lock_live, make_live
from twitrank.core.translation import gettext, gettext_lazy
from twitrank.reports.tables import Figure, Row, Table

REPLACES_UNREADABLE = gettext_lazy("It went live because the live model cannot be read.")
_ROUNDING = 1e-9


class Finding(Enum):
    NO_WORSE = auto()
    WORSE = auto()
    UNKNOWN = auto()  # there was too little to judge by


class Measurement(NamedTuple):
    """A row of the report's table. More is better."""

    measure: str
    judged_on: str
    rival: str
    new: float
    old: float
    margin: float = 0.0  # a difference within this is noise

    @property
    def is_worse(self) -> bool:
        return self.new < self.old - self.margin - _ROUNDING

    @property
    def finding(self) -> str:
        """Stored in English, by which the report's page chooses its colour."""
        if self.is_worse:
            return gettext_lazy("Worse")
        return gettext_lazy("Better") if self.new > self.old + self.margin + _ROUNDING else gettext_lazy("As good")


class Verdict(NamedTuple):
    finding: Finding
    reason: str  # whole sentences
    live_version: int | None  # the one that was live when training began; None for the starter
    measurements: Sequence[Measurement] = ()


def rival_name(kind: str, version: int | None) -> str:
    return f"{KINDS[kind].name.lower()} {version}" if version else KINDS[kind].fallback


def why_asked(kind: str, method: str | None, *, force: bool) -> str:
    """How a person asked for the next version to go live whatever its figures, or "" if they did not.

    `method` is the one that they named, if any. Whoever changes the method wants to see that method at work.
    """
    live = ModelVersion.objects.filter(kind=kind, live=True).values_list("method", flat=True).first()
    if force:
        return gettext("It went live because --force was given.")
    if method not in (None, live or KINDS[kind].default_method):
        return gettext("It went live because the method “{method}” was asked for.", method=method)
    return ""


def decide(version: ModelVersion, verdict: Verdict, asked: str = "") -> None:
    """Inside the transaction that saves `version`: note the verdict in its report, and make it live if it may be.

    A person who trains it gets the benefit of the doubt where nothing can be measured. Automatic training does not.
    """
    finding, reasons = verdict.finding, [verdict.reason]
    passed = finding is Finding.NO_WORSE or (finding is Finding.UNKNOWN and not version.automatic)
    if passed and finding is Finding.UNKNOWN and not asked:
        reasons.append(gettext("It went live because it was trained by hand."))
    if passed and not asked and lock_live(version.kind) != verdict.live_version:
        passed, reasons = False, [gettext("Another model went live while this one was being trained.")]
    if asked and finding is not Finding.NO_WORSE:
        reasons.append(asked)
    version.report["held_out"] = {
        "passed": passed or bool(asked),
        "is_worse": finding is Finding.WORSE,
        "reason": " ".join(reasons),
        "measurements": [each._asdict() | {"finding": each.finding} for each in verdict.measurements],
    }
    version.save(update_fields=["report"])
    if passed or asked:
        make_live(version)


def measurements_table(version: ModelVersion) -> Table | None:
    """What `decide` noted, for download."""
    rows = [
        Row(
            gettext(
                "{measure}, on {judged_on}, against {rival}",
                measure=each["measure"],
                judged_on=each["judged_on"],
                rival=gettext(each["rival"]),
            ),
            [Figure(each[name]) for name in ("new", "old", "margin")],
        )
        for each in (version.report.get("held_out") or {}).get("measurements", [])
    ]
    columns = [gettext("Measure"), gettext("This model"), gettext("Live then"), gettext("Margin")]
    return Table("against-live", gettext("Against the model that was live"), columns, rows) if rows else None


def outcome(version: ModelVersion, *details: str) -> str:
    """For the command or the job that trained it."""
    name, reason = f"{version} ({version.method})", version.report["held_out"]["reason"]
    if version.live:
        return " ".join([gettext("{name} is live.", name=name), reason, *details])
    remedy = gettext(
        "To use it anyway, choose Make live on the Models page, or run `twitrank live {version}`.", version=version.pk
    )
    return " ".join([gettext("{name} was saved, and held back.", name=name), reason, *details, remedy])
