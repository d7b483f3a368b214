"""What a reader typed, read with what the site knows: its accounts and its words."""

from dataclasses import replace
from typing import NamedTuple

from twitrank.posts.index import EVERYWHERE, Scope
from twitrank.posts.models import Account
from twitrank.posts.spelling import corrections
from twitrank.text.syntax import SearchText, correctable_words, parse, with_corrections


class Reading(NamedTuple):
    text: SearchText
    scope: Scope
    corrected: str = ""  # the whole search as it is run, if its spelling was mended
    unknown_authors: tuple[str, ...] = ()


def read_search(typed: str, scope: Scope = EVERYWHERE, *, correct: bool = True) -> Reading:
    """`from:` narrows the scope. A handle names its account on every platform that has one."""
    text, corrected = parse(typed), ""
    if correct and (mended := corrections(correctable_words(typed), text.terms)):
        corrected = with_corrections(typed, mended)
        text = parse(corrected)
    handles = text.authors + text.excluded_authors
    accounts = dict(Account.objects.filter(handle_key__in=handles).values_list("pk", "handle_key")) if handles else {}
    if text.authors:
        scope = scope.within(frozenset(key for key, handle in accounts.items() if handle in text.authors))
    if text.excluded_authors:
        unwanted = frozenset(key for key, handle in accounts.items() if handle in text.excluded_authors)
        scope = replace(scope, not_accounts=unwanted)
    return Reading(text, scope, corrected, tuple(each for each in text.authors if each not in accounts.values()))
