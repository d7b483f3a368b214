"""A beat's rules as they were understood, for its owner to check."""

from ranking.beats.models import Beat
from ranking.beats.rules import alternatives
from twitrank.text.languages import LANGUAGES


def describe(beat: Beat) -> list[tuple[str, list[str]]]:
    """Headings with their entries, for the parts that it has."""
    parts = {
        "Words": alternatives(beat.words),
        "Places": [place.label for place in beat.rules.places],
        "Accounts": [f"@{handle}" for handle in sorted(beat.rules.handles)],
        "Without": alternatives(beat.exclusions),
        "Language": [LANGUAGES.get(beat.language, beat.language)] if beat.language else [],
    }
    return [(heading, entries) for heading, entries in parts.items() if entries]
