"""One Mastodon server's API. Hashtag timelines need no token; searching the text of posts does."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from urllib.parse import parse_qs, quote, urlsplit

import requests

from twitrank.core.translation import gettext
from twitrank.files.json_values import Json
from twitrank.platforms.api_json import iso_time
from twitrank.platforms.client import Client, Cursor, Page, Timeline, Topic, error_body, with_text
from twitrank.platforms.errors import BadKey, Rejected
from twitrank.platforms.keywords import Keywords, Searchable
from twitrank.platforms.mastodon import parser
from twitrank.platforms.records import AccountRecord, Deletion, PostRecord
from twitrank.text.unicode import clean_text

MAX_HASHTAGS = 4

_PAGE = 40
_TEXT_SEARCH = "text search"  # no tag has a space


class NotFound(Rejected):
    pass


class MastodonClient(Client):
    name = "mastodon"
    label = "Mastodon"
    refresh_size = 10  # one request each
    matches_here = True

    def check(self) -> str:
        with self._talking():
            instance = self._get("/api/v2/instance").json()
            server, limit = clean_text(instance["domain"][:253]), _hashtag_limit(instance)
            self._get("/api/v1/timelines/tag/news", {"limit": 1})
            if not self._keys.get("access_token"):
                return gettext(
                    "{server} answers. {limit} Searching text needs a token.",
                    server=server,
                    limit=limit or gettext("Its hashtag timelines are open."),
                )
            self._get("/api/v2/search", {"q": "news", "type": "statuses", "limit": 1, "offset": 1})  # offset needs it
        return gettext("{server} accepted the token. {limit}", server=server, limit=limit).strip()

    def search(self, topic: Topic, cursor: Cursor, limit: int = 100) -> Page:
        """Walks each of the words' hashtags, and with a token the text search, which has only authors who opted in.

        They take turns, so that a busy tag holds up no other. `any[]` would join them, but a server that does not
        know the first tag answers nothing at all.
        """
        keywords = Keywords(topic.words)
        tags = keywords.hashtags(MAX_HASHTAGS)
        lanes = tags + [_TEXT_SEARCH] * bool(self._keys.get("access_token"))
        if not lanes:
            raise Rejected(gettext("A number alone makes no hashtag, and Mastodon's text search needs a token."))
        cursor = self._own(cursor)
        lane, *waiting = [each for each in cursor.get("waiting", ()) if each in lanes] or lanes
        places = cursor.get("places", {})
        if lane == _TEXT_SEARCH:
            path, parameters = "/api/v2/search", {"q": keywords.quoted(), "type": "statuses"}
        else:
            path, parameters = f"/api/v1/timelines/tag/{quote(lane, safe='')}", {}
        earlier_tags = set(lanes[: lanes.index(lane)])
        with self._talking():
            statuses, walked, more = self._walk(path, parameters, places.get(lane, {}), topic.since, limit)
            page = self._page([each for each in statuses if earlier_tags.isdisjoint(_tags(each))])
        page.records = [
            each for each in page.records if not isinstance(each, PostRecord) or _fits(each, topic, keywords)
        ]
        waiting += [lane] * more
        page.cursor, page.more = cursor | {"places": places | {lane: walked}, "waiting": waiting}, bool(waiting)
        return page if statuses or not waiting else self.search(topic, page.cursor, limit)

    def timeline(self, account: Timeline, cursor: Cursor, limit: int = 100) -> Page:
        cursor = self._own(cursor)
        with self._talking():
            local_id = cursor.get("account") or self._account(account.handle or account.id)["id"]
            path = f"/api/v1/accounts/{quote(local_id, safe='')}/statuses"
            own = {"exclude_replies": "true", "exclude_reblogs": "true"}
            statuses, walked, more = self._walk(path, own, cursor.get("walk", {}), account.since, limit)
            page = self._page(statuses)
        page.cursor, page.more = cursor | {"account": local_id, "walk": walked}, more
        return page

    def find_accounts(self, words: str, limit: int = 25) -> list[AccountRecord]:
        parameters = {"q": Keywords(words).plain(), "type": "accounts", "limit": min(limit, _PAGE)}
        with self._talking():  # unlike /api/v1/accounts/search, this one reads descriptions too
            return list(map(parser.account, self._get("/api/v2/search", parameters).json()["accounts"]))

    def look_up(self, handles: Sequence[str]) -> list[AccountRecord]:
        found = []
        with self._talking():
            for handle in handles:
                try:
                    found.append(parser.account(self._account(handle)))
                except NotFound:
                    continue
        return found

    def refresh(self, references: Sequence[str]) -> Page:
        """A reference is a status's address in one server's API. Those of another server are passed over."""
        statuses, missing = [], []
        with self._talking():
            for reference in references:
                if reference.startswith(f"{self._url}/api/"):
                    try:
                        statuses.append(self._get(reference.removeprefix(self._url)).json())
                    except NotFound:
                        missing.append(reference)
            page = self._page(statuses)
        page.missing = missing
        return page

    def why_nothing(self, subject: Topic | Timeline) -> str:
        if isinstance(subject, Timeline):
            return gettext(
                "{why_nothing} Unlisted ones, and accounts that shun search engines, are left out.",
                why_nothing=super().why_nothing(subject),
            )
        tags = " ".join(f"#{tag}" for tag in Keywords(subject.words).hashtags(MAX_HASHTAGS))
        reach = (
            gettext("and the text of authors who allow it")
            if self._keys.get("access_token")
            else gettext("only, without a token")
        )
        return gettext(
            "{why_nothing} Searched {tags} {reach}.", why_nothing=super().why_nothing(subject), tags=tags, reach=reach
        )

    def _own(self, cursor: Cursor) -> Cursor:
        """Ids mean nothing on another server."""
        return cursor if cursor.get("server") == self._url else {"server": self._url}

    def _walk(
        self, path: str, parameters: Json, cursor: Cursor, since: datetime | None, limit: int
    ) -> tuple[list[Json], Cursor, bool]:
        """Back to `since` by max_id, and from then on forward by min_id. since_id would skip posts."""
        edge = {name: cursor[name] for name in ("min_id", "max_id") if name in cursor}
        response = self._get(path, parameters | edge | {"limit": min(limit, _PAGE)})
        body = response.json()
        # Search has no Link header, and gives the newest hits above min_id, so it walks back in every round.
        searching = isinstance(body, dict)
        statuses = body["statuses"] if searching else body
        if not statuses:
            return [], {"min_id": newest} if (newest := cursor.get("newest") or cursor.get("min_id")) else {}, False
        wanted = [each for each in statuses if not since or (iso_time(each["created_at"]) or since) >= since]
        newest = cursor.get("newest") or _linked(response, "prev", "min_id") or statuses[0]["id"]
        if "min_id" in cursor and not searching:
            return wanted, {"min_id": newest}, True
        if not wanted:  # one old post proves nothing: a timeline is in the order of arrival
            return [], {"min_id": newest}, False
        oldest = _linked(response, "next", "max_id") or statuses[-1]["id"]
        return wanted, cursor | {"max_id": oldest, "newest": newest}, oldest != cursor.get("max_id")

    def _page(self, statuses: list[Json]) -> Page:
        now = datetime.now(UTC)
        references = {each["uri"]: f"{self._url}/api/v1/statuses/{quote(each['id'], safe='')}" for each in statuses}
        return Page(with_text(_read(each, now) for each in statuses), references=references)

    def _account(self, handle: str) -> Json:
        return self._get("/api/v1/accounts/lookup", {"acct": handle}).json()

    def _get(self, path: str, parameters: Json | None = None) -> requests.Response:
        token = self._keys.get("access_token")
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        response = self._session.get(self._url + path, params=parameters, headers=headers)
        if response.status_code == 200:
            return response
        self._raise_if_busy(response, _reset(response.headers))
        reason = error_body(response).get("error")
        if response.status_code in (404, 410):
            raise NotFound(gettext("The Mastodon server does not know this account or address."))
        if token and response.status_code in (401, 403):
            raise BadKey(gettext("The Mastodon server did not accept the token. It needs the scope “read”."))
        if response.status_code in (401, 422) and not token:
            raise Rejected(
                gettext("This Mastodon server shows its posts only to members. Add a token, or use another server.")
            )
        raise self._refusal(response, reason)


def _read(status: Json, now: datetime) -> PostRecord | Deletion:
    """A post whose author keeps it out of timelines or search engines stays out of our pages too."""
    body = status.get("reblog") or status
    if body.get("visibility") == "unlisted" or body["account"].get("noindex"):
        return Deletion("mastodon", status["uri"])
    post = parser.status(status, now)
    if isinstance(post, PostRecord) and "@" in body["account"]["acct"]:
        # Of another server's post, this one counts only the boosts and replies that reached it.
        post.reposts = post.replies = post.likes = None
    return post


def _tags(status: Json) -> set[str]:
    return {tag["name"].lower() for tag in status["tags"]}


def _hashtag_limit(instance: Json) -> str:
    """A timeline that is switched off answers as an empty one does, so only the server's description tells."""
    access = instance.get("configuration", {}).get("timelines_access", {}).get("hashtag_feeds", {})
    own, others = (access.get(origin) == "disabled" for origin in ("local", "remote"))
    if own and others:
        raise Rejected(gettext("This Mastodon server has switched its hashtag timelines off. Use another server."))
    if own or others:
        return gettext(
            "Its hashtag timelines leave out the posts of {given}.",
            given=gettext("its own members") if own else gettext("other servers"),
        )
    return ""


def _fits(post: PostRecord, topic: Topic, keywords: Keywords) -> bool:
    """One hashtag brings posts that lack the other words, and a timeline has no end time or language."""
    return (
        not (topic.until and post.created_at and post.created_at >= topic.until)
        and (not topic.language or not post.language or post.language.startswith(topic.language))
        and keywords.match(Searchable(post.text))
    )


def _linked(response: requests.Response, relation: str, name: str) -> str | None:
    """Only the id is taken from a Link header, so that the token can never follow one to another host."""
    query = urlsplit(response.links.get(relation, {}).get("url", "")).query
    return parse_qs(query).get(name, [None])[0]


def _reset(headers: Mapping[str, str]) -> datetime | None:
    """An ISO time, where the other platforms send seconds."""
    try:
        return iso_time(headers.get("X-RateLimit-Reset"))
    except ValueError:
        return None
