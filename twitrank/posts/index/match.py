"""What is put into the index and asked of it, on either database."""

from collections.abc import Callable
from typing import NamedTuple

from twitrank.text.terms import needle

# Platform and language are indexed behind a sign that no token has, so filtering by them reads no post.
FACET = "§"


class IndexEntry(NamedTuple):
    key: int
    tokens: str
    platform: str
    language: str


class Match(NamedTuple):
    phrases: list[tuple[str, ...]]  # a single word is a phrase of one token
    alternatives: list[tuple[str, ...]]
    excluded: list[tuple[str, ...]]
    facets: list[str]

    @property
    def required(self) -> list[str]:
        return list(dict.fromkeys(token for phrase in self.phrases for token in phrase))

    def expression(self, quote: Callable[[str], str], both: str, either: str, without: str) -> str:
        """The part that the index answers, spelled with a database's operators."""
        parts = [quote(token) for token in self.required + [FACET + facet for facet in self.facets]]
        if self.alternatives:
            groups = (both.join(map(quote, group)) for group in self.alternatives)
            parts.append("(" + either.join(f"({group})" for group in groups) + ")")
        unwanted = (without + quote(phrase[0]) for phrase in self.excluded if len(phrase) == 1)
        return f"({both.join(parts)}){''.join(unwanted)}"

    def word_order(self) -> tuple[str, list[str]]:
        """SQL and its parameters for the rest: the index has no positions, so phrases are checked in the post's row."""
        sql, patterns = "", []
        for operator, phrases in (("LIKE", self.phrases), ("NOT LIKE", self.excluded)):
            for phrase in phrases:
                if len(phrase) > 1:
                    sql += f" AND ' ' || posts_post.tokens || ' ' {operator} %s"
                    patterns.append(f"%{needle(phrase)}%")
        return sql, patterns
