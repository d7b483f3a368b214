"""What a beat has caught: the index proposes posts, and the beat's rules decide."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from ranking.beats.rules import PostFacts, Rules, Run
from ranking.news.models import Report
from twitrank.core import sql
from twitrank.posts import index
from twitrank.posts.index import Scope
from twitrank.posts.models import Account
from twitrank.text.places.areas import spellings_within
from twitrank.text.syntax import SearchText
from twitrank.text.tokens import query_terms

_POSTS_A_ROUND = 4000
_ROUNDS = 5  # so that a flood of copies does not hide what came before it
ENOUGH_EVENTS = 250
_MOST_NAMES = 600  # in one question to the index
_FACTS = (
    "SELECT report.post_id, report.story_id, story.event_id, post.text, post.tokens, post.language, account.handle_key "
    "FROM news_report report JOIN news_story story ON story.id = report.story_id "
    "JOIN posts_post post ON post.id = report.post_id LEFT JOIN posts_account account ON account.id = post.account_id "
    "WHERE {} AND NOT story.hidden ORDER BY report.post_id DESC"
)


class Candidate(NamedTuple):
    key: int
    story: int
    event: int
    post: PostFacts


def caught_stories(rules: Rules, scope: Scope = index.EVERYWHERE, also: SearchText | None = None) -> dict[int, int]:
    """The stories that have a post of the beat, newest first, each with its event. That post has `also`'s words too."""
    found: dict[int, int] = {}
    for candidates in _rounds(rules, _narrowed(scope, rules), also or SearchText("")):
        for _, story, event, post in candidates:
            if story not in found and rules.catches(post):
                found[story] = event
        if len(set(found.values())) >= ENOUGH_EVENTS:
            break
    return found


def _narrowed(scope: Scope, rules: Rules) -> Scope:
    if rules.handles:
        accounts = Account.objects.filter(handle_key__in=rules.handles)
        scope = scope.within(frozenset(accounts.values_list("pk", flat=True)))
    return replace(scope, language=rules.language)


def _rounds(rules: Rules, scope: Scope, also: SearchText) -> Iterator[list[Candidate]]:
    for _ in range(_ROUNDS):
        lists = list(_proposals(rules, scope, also))
        # A full list says nothing of what is older than its end, so the round stops there for all of them.
        floor = max((keys[-1] for keys in lists if len(keys) == _POSTS_A_ROUND), default=0)
        condition, parameters = sql.among("report.post_id", {key for keys in lists for key in keys if key >= floor})
        rows = sql.select(_FACTS.format(condition), parameters)
        yield [Candidate(key, story, event, PostFacts(*facts)) for key, story, event, *facts in rows]
        if not floor:
            return
        scope = replace(scope, before=floor)


def _proposals(rules: Rules, scope: Scope, also: SearchText) -> Iterator[list[int]]:
    """Lists of keys, each newest first, that hold every post of the beat between them."""
    required: list[Run] = [*((term,) for term in also.terms), *(phrase.tokens for phrase in also.phrases)]
    excluded = [phrase.tokens for phrase in also.excluded]

    def find(all_of: Sequence[Run], any_of: Sequence[Run] = ()) -> list[int]:
        return index.find([*required, *all_of], any_of, excluded, scope=scope, limit=_POSTS_A_ROUND)

    names = _place_names(rules)
    wordings = [tuple(token for run in wording for token in run) for wording in rules.wordings]
    if wordings and 0 < len(names) <= _MOST_NAMES:
        yield from (find(wording, names) for wording in rules.wordings)
    elif wordings:
        yield find((), wordings)
    elif names:
        yield from (find((), some) for some in sql.chunks(names, _MOST_NAMES))
    elif required or scope.accounts is not None:
        yield find(())
    else:
        yield _newest_reports(scope)


def _newest_reports(scope: Scope) -> list[int]:
    low, high = scope.keys
    reports = Report.objects.filter(pk__gte=low, pk__lte=high).order_by("-pk")
    return list(reports.values_list("pk", flat=True)[:_POSTS_A_ROUND])


@lru_cache(maxsize=64)
def _place_names(rules: Rules) -> list[Run]:
    spellings = spellings_within(rules.areas) if rules.areas else []
    # The gazetteer has "U.S." as "u s", and a post's tokens have it as "us".
    spellings += [name.replace(" ", "") for name in spellings if " " in name and len(name) <= len("u s a")]
    spellings += [place.name for place in rules.unlisted]
    return list(dict.fromkeys(filter(None, (tuple(query_terms(name)) for name in spellings))))
