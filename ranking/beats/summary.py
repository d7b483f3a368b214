"""A beat's rules as they were understood, for its owner to check."""

from ranking.beats.models import Beat
from ranking.beats.rules import alternatives
from twitrank.core.translation import gettext
from twitrank.text.languages import LANGUAGES


def describe(beat: Beat) -> list[tuple[str, list[str]]]:
    """Headings with their entries, for the parts that it has."""
    parts = {
        gettext("Words"): alternatives(beat.words),
        gettext("Places"): [place.label for place in beat.rules.places],
        gettext("Accounts"): [f"@{handle}" for handle in sorted(beat.rules.handles)],
        gettext("Without"): alternatives(beat.exclusions),
        gettext("Language"): [LANGUAGES.get(beat.language, beat.language)] if beat.language else [],
    }
    return [(heading, entries) for heading, entries in parts.items() if entries]
