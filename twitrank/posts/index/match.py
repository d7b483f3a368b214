"""What is put into the index and asked of it, on either database."""

from collections.abc import Callable
from typing import Any, NamedTuple

from twitrank.posts.index.outdated import stored_forms
from twitrank.posts.index.scope import Condition, Scope
from twitrank.text.terms import needle

# Platform and language are indexed behind a sign that no token has, so filtering by them reads no post.
FACET = "§"
_MOST_REPLACED = 16  # SQLite cannot parse many more nested calls


class IndexEntry(NamedTuple):
    key: int
    tokens: str
    platform: str
    language: str


def _tokens_column(phrase: tuple[str, ...]) -> str:
    """With any outdated forms of the phrase's characters replaced."""
    pairs = [(form, new) for new in dict.fromkeys("".join(phrase)) for form in stored_forms(new) if form != new]
    column = "posts_post.tokens"
    for form, new in pairs[:_MOST_REPLACED]:
        column = f"replace({column}, '{form}', '{new}')"
    return column


class Match(NamedTuple):
    phrases: list[tuple[str, ...]]  # a single word is a phrase of one token
    alternatives: list[tuple[str, ...]]
    excluded: list[tuple[str, ...]]
    scope: Scope

    @property
    def required(self) -> list[str]:
        return list(dict.fromkeys(token for phrase in self.phrases for token in phrase))

    def expression(self, quote_form: Callable[[str], str], both: str, either: str, without: str) -> str:
        """The part that the index answers, spelled with a database's operators."""

        def quote(token: str) -> str:
            return f"({either.join(map(quote_form, stored_forms(token)))})"

        facets = [FACET + value for value in (self.scope.platform, self.scope.language) if value]
        parts = [quote(token) for token in self.required + facets]
        if self.alternatives:
            groups = (both.join(map(quote, group)) for group in self.alternatives)
            parts.append("(" + either.join(f"({group})" for group in groups) + ")")
        unwanted = (without + quote(phrase[0]) for phrase in self.excluded if len(phrase) == 1)
        return f"({both.join(parts)}){''.join(unwanted)}"

    def row_check(self, shortest_phrase: int = 2) -> tuple[str, list[Any]]:
        """SQL and its parameters for the rest. The index has no positions, so phrases are checked in the post's row."""
        conditions: list[Condition] = [
            (f"' ' || {_tokens_column(phrase)} || ' ' {operator} %s", [f"%{needle(phrase)}%"])
            for operator, phrases in (("LIKE", self.phrases), ("NOT LIKE", self.excluded))
            for phrase in phrases
            if len(phrase) >= shortest_phrase
        ]
        conditions += self.scope.row_conditions()
        return "".join(f" AND {sql}" for sql, _ in conditions), [value for _, values in conditions for value in values]
