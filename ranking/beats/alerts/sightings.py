"""Reads events' reports for alerting. Plain SQL, since it follows every step of scoring."""

import json
from collections import defaultdict
from collections.abc import Collection
from datetime import UTC

from ranking.beats.alerts.triggers import Sighting
from ranking.beats.rules import PostFacts
from ranking.news.methods.members import Member
from ranking.news.outlets import is_widely_followed, outlets_among
from twitrank.core import sql
from twitrank.posts.keys import time_of
from twitrank.posts.models import Account
from twitrank.text.tokens import URL

# No alert rests on what an editor has hidden or marked as false.
_STANDING = (
    "FROM news_story story JOIN news_report report ON report.story_id = story.id "
    "WHERE NOT story.hidden AND story.fact_check <> 'false' AND {}"
)
_SIGHTINGS = """
SELECT report.post_id, story.event_id, story.id, report.account_key, report.origin, report.is_repost, report.wording,
    report.importance, report.clarity, report.urgency, report.reason, report.figures,
    post.text, post.link, post.tokens, post.language, post.followers, account.handle_key, story.first_at
FROM news_report report JOIN news_story story ON story.id = report.story_id
    JOIN posts_post post ON post.id = report.post_id LEFT JOIN posts_account account ON account.id = post.account_id
WHERE {} ORDER BY report.post_id
"""


def events_of(keys: Collection[int]) -> dict[int, int]:
    """By post, for those that are reports."""
    condition, parameters = sql.among("report.post_id", keys)
    return dict(sql.select(f"SELECT report.post_id, story.event_id {_STANDING.format(condition)}", parameters))


def latest_reports(events: Collection[int], lowest_key: int, count: int) -> list[int]:
    """The keys of so many for each event."""
    condition, parameters = sql.among("story.event_id", events)
    numbered = (
        "SELECT report.post_id, ROW_NUMBER() OVER (PARTITION BY story.event_id ORDER BY report.post_id DESC) AS place "
        f"{_STANDING.format(condition)} AND report.post_id >= %s"
    )
    rows = sql.select(f"SELECT post_id FROM ({numbered}) numbered WHERE place <= %s", [*parameters, lowest_key, count])
    return [key for (key,) in rows]


def read_sightings(keys: Collection[int]) -> dict[int, list[Sighting]]:
    """By event, oldest first."""
    condition, parameters = sql.among("report.post_id", keys)
    rows = sql.select(_SIGHTINGS.format(condition), parameters)
    outlets = _outlets({account for _, _, _, account, *_ in rows if account})
    found = defaultdict(list)
    for key, event, story, account, origin, is_repost, wording, importance, clarity, *rest in rows:
        urgency, reason, figures, text, link, tokens, language, followers, handle, began = rest
        report = Member(
            post_id=key,
            posted_at=time_of(key),
            account_key=account,
            origin=origin,
            is_repost=is_repost,
            platform="",
            language=language,
            wording=wording,
            importance=importance,
            clarity=clarity,
            terms=b"",
            urgency=urgency,
            reason=reason,
            figures=json.loads(figures) if figures else None,
        )
        is_trusted = account in outlets or is_widely_followed(followers)
        post, has_link = PostFacts(text, tokens, language, handle), bool(link or URL.search(text))
        found[event].append(Sighting(report, story, began.replace(tzinfo=UTC), post, is_trusted, has_link))
    return found


def _outlets(accounts: set[int]) -> set[int]:
    chunks = sql.chunks(accounts, sql.KEYS_A_QUERY)
    return {key for some in chunks for key in outlets_among(Account.objects.filter(pk__in=some))}
