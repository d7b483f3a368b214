"""The one rule for whether a post has a query's term. Search, the ranker, queries and fetching all go by it."""

from collections.abc import Iterable, Sequence

from twitrank.text.tokens import is_prefix_term


def needle(phrase: Sequence[str]) -> str:
    """What to look for in a post's token string, once that has a space at each end. A term is a phrase of one."""
    return f" {' '.join(phrase)}{'' if is_prefix_term(phrase[-1]) else ' '}"


class Terms:
    """A query's terms, prepared once for any number of posts."""

    def __init__(self, terms: Iterable[str]) -> None:
        self.needles = {term: needle([term]) for term in terms}

    def __len__(self) -> int:
        return len(self.needles)

    def found_in(self, tokens: str) -> list[str]:
        """Those that the post with this token string has."""
        padded = f" {tokens} "
        return [term for term, wanted in self.needles.items() if wanted in padded]

    def all_in(self, tokens: str) -> bool:
        return len(self.found_in(tokens)) == len(self)
