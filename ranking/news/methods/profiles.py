"""What an account's profile says of it."""

import re
from collections.abc import Sequence
from functools import lru_cache

from twitrank.text.languages import all_languages


@lru_cache(maxsize=4096)
def is_parody(name: str, description: str) -> bool:
    return any(language.detection.parody.search(f"{name} {description}") for language in all_languages())


def mentions_news(names: str, description: str, keywords: Sequence[str]) -> bool:
    """Names run words together ("BBCNews"). In prose a keyword must start a word, or "sometimes" would be "times"."""
    names, description = names.casefold(), description.casefold()
    return any(
        keyword in names or (keyword in description and re.search(f"(?<![a-z]){re.escape(keyword)}", description))
        for keyword in map(str.casefold, keywords)
    )
