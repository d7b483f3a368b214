"""Bluesky's XRPC API. Only searching for posts needs a login."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta

import requests

from twitrank.core.translation import gettext, gettext_lazy
from twitrank.files.json_values import Json
from twitrank.platforms.api_json import iso_time, with_author
from twitrank.platforms.bluesky import parser
from twitrank.platforms.bluesky.labels import is_withheld
from twitrank.platforms.client import Access, Client, Cursor, Page, Timeline, Topic, epoch_time, error_body, with_text
from twitrank.platforms.errors import BadLogin, Rejected
from twitrank.platforms.keywords import Keywords
from twitrank.platforms.records import AccountRecord, Deletion, PostRecord, Record

SEARCH_LAG = timedelta(seconds=30)  # a round of search ends this long ago, to leave time for indexing
NEEDS_LOGIN = gettext_lazy("Bluesky's search needs a login. Following an event works without one.")

_BATCH = 25
_HANDLE_OR_DID = re.compile(r"did:[a-z]+:[\w.:%-]+|(?:[A-Za-z0-9][A-Za-z0-9-]*\.)+[A-Za-z][A-Za-z0-9-]*")
_STALE = ("ExpiredToken", "InvalidToken")


class BlueskyClient(Client):
    name = "bluesky"
    label = "Bluesky"
    refresh_size = _BATCH

    def __init__(self, access: Access) -> None:
        """Logins are strictly limited, so a session's tokens are kept for the next client."""
        super().__init__(access)
        self._login_url, self._keep_tokens = access.login_url, access.keep_tokens

    def check(self) -> str:
        self.find_accounts("news", limit=1)
        if not self._keys.get("app_password"):
            return gettext("Bluesky answers, though searching its posts needs a login.")
        self.search(Topic("news"), {}, limit=1)
        return gettext("Bluesky accepted the login, and its search answers.")

    def search(self, topic: Topic, cursor: Cursor, limit: int = 100) -> Page:
        """The server's cursor may give out before the last hit. The walk then goes on with an earlier `until`."""
        query = Keywords(topic.words).quoted(topic.without)
        if not self._keys.get("app_password"):
            raise Rejected(NEEDS_LOGIN)
        latest = datetime.now(UTC) - SEARCH_LAG
        end = cursor.get("end") or _stamp(min(topic.until or latest, latest))
        since = cursor.get("since") or (topic.since and _stamp(topic.since))
        if since and since >= end:
            return Page([], cursor)
        size = min(limit, 100)
        parameters: Json = {"q": query, "sort": "latest", "lang": topic.language or None, "limit": size}
        parameters |= {"since": since, "until": cursor.get("until", end), "cursor": cursor.get("token")}
        with self._talking():
            reply = self._get_logged_in("feed.searchPosts", parameters)
            edge, seen = cursor.get("edge"), cursor.get("seen", [])  # the oldest time so far, and the posts made at it
            views = [view for view in reply["posts"] if view["uri"] not in seen]
            for view in views:
                made = _stamp(_made(view))
                edge, seen = made, [*(seen if made == edge else ()), view["uri"]]
            # No operator is documented for leaving a word out.
            records = self._records(view for view in views if not _has_word(view, topic.without))
        walked = cursor | {"end": end, "edge": edge, "seen": seen}
        if reply.get("cursor") and reply["posts"]:
            return Page(records, walked | {"token": reply["cursor"]}, more=True)
        until = edge and _stamp(datetime.fromisoformat(edge) + timedelta(milliseconds=1))
        if until and until != cursor.get("until") and (cursor.get("token") or len(reply["posts"]) == size):
            return Page(records, walked | {"token": None, "until": until}, more=True)
        return Page(records, {"since": end})

    def timeline(self, account: Timeline, cursor: Cursor, limit: int = 100) -> Page:
        """The feed takes no `since`, so the walk stops at the first entry that is not new."""
        floor = iso_time(cursor.get("newest_before")) or (account.since and account.since - timedelta(milliseconds=1))
        parameters = {"actor": account.id or account.handle, "filter": "posts_no_replies", "limit": min(limit, 100)}
        with self._talking():
            reply = self._get("feed.getAuthorFeed", parameters | {"cursor": cursor.get("token")})
            # A repost is another account's post, and stands in the feed at the time when it was reposted.
            timed = [
                (iso_time(each.get("reason", {}).get("indexedAt")) or _made(each["post"]), each)
                for each in reply["feed"]
            ]
            new = [(time, each) for time, each in timed if not floor or time > floor]
            records = self._records([each["post"] for _, each in new if "reason" not in each])
        newest = cursor.get("newest") or (max(time for time, _ in new).isoformat() if new else None)
        if reply.get("cursor") and len(new) == len(timed) and reply["cursor"] != cursor.get("token"):
            return Page(records, cursor | {"token": reply["cursor"], "newest": newest}, more=True)
        return Page(records, {"newest_before": newest or cursor.get("newest_before")})

    def find_accounts(self, words: str, limit: int = 25) -> list[AccountRecord]:
        with self._talking():
            actors = self._get("actor.searchActors", {"q": Keywords(words).plain(), "limit": min(limit, 100)})["actors"]
            return self._accounts(actor["did"] for actor in actors)  # the search itself gives no counts

    def look_up(self, handles: Sequence[str]) -> list[AccountRecord]:
        with self._talking():
            return self._accounts(filter(_HANDLE_OR_DID.fullmatch, handles))

    def refresh(self, references: Sequence[str]) -> Page:
        with self._talking():
            views = self._get("feed.getPosts", {"uris": references})["posts"]
            records = list(map(_read, views))
            found = {view["uri"] for view in views}
        return Page(with_text(records), missing=[uri for uri in references if uri not in found])

    def with_profiles(self, posts: Sequence[PostRecord]) -> list[PostRecord]:
        """Adds each author's description and counts, which no post comes with, and a streamed post's handle.

        Authors whom a label withholds are left out.
        """
        with self._talking():
            profiles = {profile["did"]: profile for profile in self._profiles(post.author_id for post in posts)}
            hidden = {did for did, profile in profiles.items() if is_withheld(profile)}
            for post in posts:
                if post.author_id in profiles:
                    with_author(post, parser.account(profiles[post.author_id]))
        # A streamed post whose author the server does not show may be spam that was taken down.
        return [post for post in posts if post.author and post.author_id not in hidden]

    def _records(self, views: Iterable[Json]) -> list[Record]:
        read = Page(with_text(map(_read, views)))
        return [*self.with_profiles(read.posts), *(each for each in read.records if isinstance(each, Deletion))]

    def _accounts(self, actors: Iterable[str]) -> list[AccountRecord]:
        return [parser.account(profile) for profile in self._profiles(actors) if not is_withheld(profile)]

    def _profiles(self, actors: Iterable[str]) -> list[Json]:
        distinct = list(dict.fromkeys(actors))
        batches = (distinct[start : start + _BATCH] for start in range(0, len(distinct), _BATCH))
        return [each for batch in batches for each in self._get("actor.getProfiles", {"actors": batch})["profiles"]]

    def _get(self, method: str, parameters: Json) -> Json:
        return self._body(self._session.get(f"{self._url}/xrpc/app.bsky.{method}", params=parameters))

    def _get_logged_in(self, method: str, parameters: Json) -> Json:
        def ask() -> requests.Response:
            url = f"{self._login_url}/xrpc/app.bsky.{method}"
            return self._session.get(url, params=parameters, headers=self._bearer("accessJwt"))

        response = ask() if self._keys.get("accessJwt") else None
        if response is None or _is_stale(response):
            self._renew_tokens()
            response = ask()
        return self._body(response)

    def _renew_tokens(self) -> None:
        url = f"{self._login_url}/xrpc/com.atproto.server"
        response = None
        if self._keys.get("refreshJwt"):
            response = self._session.post(f"{url}.refreshSession", headers=self._bearer("refreshJwt"))
        if response is None or _is_stale(response):
            login = {"identifier": self._keys.get("handle", ""), "password": self._keys["app_password"]}
            response = self._session.post(f"{url}.createSession", json=login, allow_redirects=False)
            if response.status_code in (400, 401):
                raise BadLogin(
                    gettext("Bluesky did not accept the handle and app password. Make a new app password there.")
                )
        body = self._body(response)
        tokens = {name: body[name] for name in ("accessJwt", "refreshJwt")}
        self._keys |= tokens
        self._keep_tokens(tokens)

    def _bearer(self, token: str) -> dict[str, str]:
        return {"Authorization": f"Bearer {self._keys[token]}"}

    def _body(self, response: requests.Response) -> Json:
        if response.status_code == 200:
            return response.json()
        self._raise_if_busy(response, epoch_time(response.headers.get("RateLimit-Reset")))
        raise self._refusal(response, error_body(response).get("message"))


def _read(view: Json) -> Record:
    if is_withheld(view):
        return Deletion("bluesky", view["uri"])
    return parser.post(view, datetime.now(UTC))


def _has_word(view: Json, word: str) -> bool:
    pattern = rf"(?<![a-z0-9]){re.escape(word)}(?![a-z0-9])"
    return bool(word and re.search(pattern, parser.post(view).text, re.IGNORECASE))


def _made(view: Json) -> datetime:
    """The time by which Bluesky sorts."""
    return parser.post(view).created_at or datetime.fromtimestamp(0, UTC)


def _is_stale(response: requests.Response) -> bool:
    """An expired token is a 400, not a 401."""
    return response.status_code == 401 or (response.status_code == 400 and error_body(response).get("error") in _STALE)


def _stamp(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
