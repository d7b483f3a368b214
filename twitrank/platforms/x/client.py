"""X's API v2, through tweepy. Before each request its highest possible price is taken from the budget."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import Any

import requests
import tweepy

from twitrank.core.http import RequestFailed, Unanswered
from twitrank.core.translation import gettext
from twitrank.files.json_values import Json
from twitrank.platforms.api_json import iso_time
from twitrank.platforms.client import Access, Client, Cursor, Page, Timeline, Topic, epoch_time, error_body
from twitrank.platforms.errors import BadKey, NoCredit, PlatformError, Rejected
from twitrank.platforms.keywords import Keywords
from twitrank.platforms.records import AccountRecord, Deletion, PostRecord, Record
from twitrank.platforms.x import api_v2
from twitrank.platforms.x.ids import time_of_id

# Recent search refuses anything over seven days old, and a paused fetch needs some room.
RECENT = timedelta(days=6, hours=23)
SEARCH_LAG = timedelta(seconds=30)  # search ends this long before now
FIRST_POST = datetime(2006, 3, 21, tzinfo=UTC)

# X answers in the vocabulary that it is asked in. No place is asked for: X's terms restrict keeping them.
# Nor is a quoted post, which would be paid for as another.
POST_FIELDS = {
    "tweet.fields": "created_at,author_id,lang,public_metrics,entities,referenced_tweets,note_tweet,"
    "attachments,possibly_sensitive",
    "media.fields": "url,preview_image_url,alt_text",
    "expansions": "attachments.media_keys",
}
USER_FIELDS = {"user.fields": "description,location,public_metrics,verified,verified_type,protected"}
WITH_AUTHORS = POST_FIELDS | USER_FIELDS | {"expansions": "author_id,attachments.media_keys"}
USER_KEYS = ("consumer_key", "consumer_secret", "access_token", "access_token_secret")

_HANDLE = re.compile(r"[A-Za-z0-9_]{1,15}")
_ACCOUNT_WORDS = re.compile(r"[A-Za-z0-9_' ]{1,50}")


class _Readdressed:
    """tweepy has its host built in. The address is changed here, before the request is signed."""

    def __init__(self, session: requests.Session, url: str) -> None:
        self._session, self._url = session, url

    def request(self, method: str, url: str, **options: Any) -> requests.Response:
        return self._session.request(method, self._url + url.removeprefix("https://api.twitter.com"), **options)


class XClient(Client):
    name = "x"
    label = "X"
    refresh_size = 100
    smallest_page = 10

    def __init__(self, access: Access) -> None:
        super().__init__(access)
        assert access.budget  # the entry has prices
        self._prices, self._budget = access.budget.prices, access.budget
        keys = map(self._keys.get, ("bearer_token", *USER_KEYS))
        self._client = tweepy.Client(*keys, wait_on_rate_limit=False)
        self._client.session = _Readdressed(access.session, access.url)

    def check(self) -> str:
        with self._talking():
            used = int(self._get("/2/usage/tweets", {})["data"]["project_usage"])
        return gettext(
            "X accepted the key. By its count, the project has read {used:,} posts in this billing month.", used=used
        )

    def search(self, topic: Topic, cursor: Cursor, limit: int = 100) -> Page:
        # It is not known which code X takes for Chinese, and Chinese words need none.
        language = f" lang:{topic.language}" if re.fullmatch("(?!zh)[a-z]{2}", topic.language) else ""
        without = f' -"{topic.without}"' if topic.without else ""
        query = f"{Keywords(topic.words).quoted(topic.without)}{without}{language} -is:retweet"
        now = datetime.now(UTC)
        since = max(iso_time(cursor.get("since")) or topic.since or now - RECENT + timedelta(hours=1), FIRST_POST)
        if since >= min(topic.until or now, now - SEARCH_LAG):
            return Page([], cursor)
        cursor = _with_bounds(cursor, since, topic.until, now)
        with self._talking():
            size = self._affordable(limit, least=self.smallest_page, each=self._prices.of(1, 1))
            paging = {"max_results": size, "next_token": cursor.get("token")}
            parameters = {"query": query} | cursor["bounds"] | paging | WITH_AUTHORS
            reply = self._buy(f"/2/tweets/search/{cursor['reach']}", parameters, self._prices.of(size, size))
            page = _page(reply, cursor, now)
        page.pause = 1 if cursor["reach"] == "all" else 0  # the archive takes one request a second
        return page

    def timeline(self, account: Timeline, cursor: Cursor, limit: int = 100) -> Page:
        """X leaves replies out of only the newest 800 posts. From there to the 3,200th, we buy them and drop them."""
        user = cursor.get("user") or account.id
        if not (user.isascii() and user.isdigit()):
            found = self.look_up([account.handle])
            if not found:
                raise Rejected(gettext("X has no public account named {handle}.", handle=account.handle))
            user = found[0].id
        now = datetime.now(UTC)
        bounds = {"since_id": cursor["since_id"]} if cursor.get("since_id") else {}
        if not bounds and account.since:
            bounds = {"start_time": _stamp(account.since)}
        with self._talking():
            size = self._affordable(limit, least=5, each=self._prices.post, besides=self._prices.user)
            deep = cursor.get("until_id")
            paging = {"max_results": size, "pagination_token": cursor.get("token"), "until_id": deep}
            paging["exclude"] = "retweets" if deep else "replies,retweets"
            reply = self._buy(f"/2/users/{user}/tweets", bounds | paging | WITH_AUTHORS, self._prices.of(size, 1))
            if "errors" in reply and "meta" not in reply:
                raise Rejected(gettext("This account on X is protected, suspended or closed."))
            page = _page(reply, cursor | {"user": user}, now)
            oldest = reply["meta"].get("oldest_id") or cursor.get("oldest")
        if deep:
            own = [each for each in page.records if not (isinstance(each, PostRecord) and each.reply_to)]
            page.records, page.discarded = own, len(page.records) - len(own)
        elif oldest and not (page.more or bounds):
            walked = {"user": user, "newest": page.cursor["since_id"], "oldest": oldest, "until_id": oldest}
            page.cursor, page.more = walked, True
        return page

    def find_accounts(self, words: str, limit: int = 25) -> list[AccountRecord]:
        query = " ".join(re.sub(r"[^\w']", " ", words).split())
        if not _ACCOUNT_WORDS.fullmatch(query):
            raise Rejected(
                gettext("X finds accounts only by up to 50 unaccented Latin letters or digits. Give handles instead.")
            )
        with self._talking():
            size = self._affordable(limit, least=1, each=self._prices.user)
            parameters = {"query": query, "max_results": size} | USER_FIELDS
            as_user = all(map(self._keys.get, USER_KEYS))
            return _accounts(self._buy("/2/users/search", parameters, self._prices.of(users=size), as_user))

    def look_up(self, handles: Sequence[str]) -> list[AccountRecord]:
        valid = list(filter(_HANDLE.fullmatch, handles))
        found = []
        with self._talking():
            for start in range(0, len(valid), 100):
                some = valid[start : start + 100]
                parameters = {"usernames": ",".join(some)} | USER_FIELDS
                found += _accounts(self._buy("/2/users/by", parameters, self._prices.of(users=len(some))))
        return found

    def refresh(self, references: Sequence[str]) -> Page:
        """An edited post is replaced: the old version is deleted, and the latest one is read."""
        with self._talking():
            reply = self._buy(
                "/2/tweets", {"ids": ",".join(references)} | POST_FIELDS, self._prices.of(len(references))
            )
            records = _records(reply)
            edits = [
                latest for entry in api_v2.entries(reply) if (latest := api_v2.versions(entry)[-1]) not in references
            ]
            if edits and self._budget.left() >= (price := self._prices.of(len(edits), len(edits))):
                records += _records(self._buy("/2/tweets", {"ids": ",".join(edits)} | WITH_AUTHORS, price))
        return Page(records)

    def _affordable(self, wanted: int, least: int, each: Decimal, besides: Decimal = Decimal(0)) -> int:
        covered = int((self._budget.left() - besides) / each) if each else wanted
        return max(least, min(wanted, covered, 100))

    def _buy(self, route: str, parameters: Json, most: Decimal, as_user: bool = False) -> Json:
        self._budget.reserve(most)
        charged = most  # if the reply is lost or unreadable, X may have charged for all of it
        try:
            reply = self._get(route, parameters, as_user)
            objects = api_v2.entries(reply) + reply.get("includes", {}).get("users", [])
            posts = sum("text" in each for each in objects)
            charged = self._prices.of(posts, len(objects) - posts)
            return reply
        except (PlatformError, RequestFailed) as error:
            if not isinstance(error, Unanswered):
                charged = Decimal(0)  # it was refused, or never got there
            raise
        finally:
            self._budget.release(most - charged)

    def _get(self, route: str, parameters: Json, as_user: bool = False) -> Json:
        try:
            return self._client.request("GET", route, params=parameters, user_auth=as_user).json()
        except tweepy.HTTPException as error:
            raise self._explain(error.response) from None

    def _explain(self, response: requests.Response) -> PlatformError:
        body = error_body(response)
        kind = f"{body.get('title')} {str(body.get('type')).rpartition('/')[2]}"
        if response.status_code == 402:
            return NoCredit(gettext("X says that the account has no credit. Buy some in X's developer console."))
        if "UsageCapExceeded" in kind or "usage-capped" in kind:
            return NoCredit(gettext("X says that the project has reached its cap on posts for this period."))
        if "SpendCapReached" in kind:
            return NoCredit(gettext("X says that the spending limit set in its developer console has been reached."))
        self._raise_if_busy(response, epoch_time(response.headers.get("x-rate-limit-reset")))
        if response.status_code == 401:
            return BadKey(gettext("X did not accept the key. Copy it again from X's developer console."))
        if "client-forbidden" in kind:
            return BadKey(
                gettext("X knows the key, but its app has no access to the API. Attach the app to a project.")
            )
        if "unsupported-authentication" in kind:
            return Rejected(gettext("X wants another kind of key for this. Finding accounts needs the four user keys."))
        reasons = [error.get("message") for error in body.get("errors", ())]
        return self._refusal(response, next(iter(reasons), None) or body.get("detail"))


def _with_bounds(cursor: Cursor, since: datetime, until: datetime | None, now: datetime) -> Cursor:
    """Which search to ask, and for what span. All pages of one round must ask the same, by ids or by times."""
    if "bounds" in cursor:
        start = datetime.fromisoformat(cursor["start"])
        if cursor["reach"] == "all" or start > now - RECENT:
            return cursor
        # The pause was so long that the rest is only in the archive, where our token means nothing.
        end = (time_of_id(cursor["oldest"]) or now - SEARCH_LAG) + timedelta(seconds=1)
        return cursor | {
            "reach": "all",
            "token": None,
            "bounds": {"start_time": _stamp(start), "end_time": _stamp(end)},
        }
    start, bounds = since, {"start_time": _stamp(since)}
    newest = time_of_id(cursor.get("since_id", ""))
    if until and until < now - SEARCH_LAG:
        bounds["end_time"] = _stamp(until)
    elif newest and newest > now - RECENT:  # a quiet query's newest post gets too old to name
        start, bounds = newest + timedelta(milliseconds=1), {"since_id": cursor["since_id"]}
    return cursor | {"reach": "recent" if start > now - RECENT else "all", "start": start.isoformat(), "bounds": bounds}


def _page(reply: Json, cursor: Cursor, now: datetime) -> Page:
    """Pages run newest first, so the next round starts from the first page's newest post, and only after the last."""
    meta = reply["meta"]
    oldest = cursor.get("oldest")
    unseen = range(int(cursor.get("since_id") or 0) + 1, int(oldest or 2**63))  # spans of time overlap at their ends
    records = [each for each in _records(reply) if not isinstance(each, PostRecord) or int(each.id) in unseen]
    newest = cursor.get("newest") or meta.get("newest_id") or cursor.get("since_id", "")
    began = cursor.get("began") or (now - 2 * SEARCH_LAG).isoformat()
    if token := meta.get("next_token"):
        walked = {"token": token, "newest": newest, "began": began, "oldest": meta.get("oldest_id") or oldest or ""}
        return Page(records, cursor | walked, more=True)
    return Page(records, {"since_id": newest, "since": began, "user": cursor.get("user", "")})


def _records(reply: Json) -> list[Record]:
    """Protected posts are not ours to keep, and neither are the earlier versions of an edited one."""
    protected = {user["id"] for user in reply.get("includes", {}).get("users", ()) if user.get("protected")}
    gone = [old for entry in api_v2.entries(reply) for old in api_v2.versions(entry)[:-1]]
    gone += [entry["id"] for entry in api_v2.entries(reply) if entry.get("author_id") in protected]
    kept = [record for record in api_v2.records(reply, datetime.now(UTC)) if record.id not in gone]
    return [*kept, *(Deletion("x", post_id) for post_id in gone)]


def _accounts(reply: Json) -> list[AccountRecord]:
    return [api_v2.account(user) for user in api_v2.entries(reply) if not user.get("protected")]


def _stamp(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
