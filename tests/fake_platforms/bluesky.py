import json
import re
import threading
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from urllib.parse import parse_qs, urlsplit

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from tests.fake_platforms.service import Answer, Service, has_words, stamp

HANDLE, PASSWORD = "newsroom.bsky.example", "app-password-for-tests"
POSTS = "app.bsky.feed.post"


def did(member):
    return f"did:plc:{member.number}"


def label(uri, value):
    return {"src": "did:plc:moderation", "uri": uri, "val": value, "cts": "2024-01-01T00:00:00.000Z"}


def microseconds(event):
    return round(datetime.fromisoformat(event["time"]).timestamp() * 1e6)


def invalid(message, error="InvalidRequest"):
    return Answer(400, {"error": error, "message": message})


class FakeBluesky(Service):
    routes = {
        "/xrpc/com.atproto.server.createSession": "create_session",
        "/xrpc/com.atproto.server.refreshSession": "refresh_session",
        "/xrpc/app.bsky.feed.searchPosts": "search",
        "/xrpc/app.bsky.feed.getAuthorFeed": "author_feed",
        "/xrpc/app.bsky.feed.getPosts": "posts",
        "/xrpc/app.bsky.actor.searchActors": "search_actors",
        "/xrpc/app.bsky.actor.getProfiles": "profiles",
    }

    def __init__(self):
        super().__init__()
        self.access = self.refresh = None  # the tokens that are valid now
        self.search_depth = 10_000  # how far a search's cursor reaches
        self.reposts = []  # who, which post, when
        self.failing_timelines = []  # members whose feed meets a server error
        self.stream = FakeJetstream()

    @contextmanager
    def running(self):
        with super().running(), self.stream.running():
            yield self

    def handle_of(self, name):
        return name if "." in name else f"{name.replace('_', '-')}.bsky.example"

    def id_of(self, message):
        return f"at://{did(message.author)}/{POSTS}/{message.number}"

    def rate_limited(self):
        return Answer(429, {"error": "RateLimitExceeded"}, RateLimit_Reset=self.reset)

    def publish(self, *args, **more):
        message = super().publish(*args, **more)
        self.stream.emit(did(message.author), message.number, "create", record=self._record(message))
        return message

    def delete(self, message):
        super().delete(message)
        self.stream.emit(did(message.author), message.number, "delete")

    def close_account(self, member, status):
        self.members.remove(member)
        self.messages = [message for message in self.messages if message.author is not member]
        self.stream.announce("account", did(member), account={"did": did(member), "active": False, "status": status})

    def resync(self, member):
        """A #sync event, and then every record of the account as if it had just been made."""
        self.stream.announce("sync", did(member), sync={"did": did(member)})
        for message in self.messages:
            if message.author is member:
                self.stream.emit(did(member), message.number, "create", record=self._record(message))

    def create_session(self, request):
        if request.body != {"identifier": HANDLE, "password": PASSWORD}:
            raise Answer(401, {"error": "AuthenticationRequired", "message": "Invalid identifier or password"})
        return self._new_tokens()

    def refresh_session(self, request):
        if request.authorization != f"Bearer {self.refresh}":
            raise invalid("Token has expired", "ExpiredToken")
        return self._new_tokens()

    def search(self, request):
        if not request.authorization:
            raise Answer(403, b"<html><body><h1>403 Forbidden</h1></body></html>")
        if request.authorization != f"Bearer {self.access}":
            raise invalid("Token has expired", "ExpiredToken")
        asked = request.query
        if not re.fullmatch(r'"[^"\\]+"(?: "[^"\\]+")*', asked["q"]):
            raise invalid("The query could be read as operators", "BadQueryString")
        since, until = (datetime.fromisoformat(asked[name]) if name in asked else None for name in ("since", "until"))
        found = self.newest_first(
            lambda message: (
                has_words(message.text, re.findall('"([^"]+)"', asked["q"]))
                and (not since or message.at >= since)
                and (not until or message.at < until)
                and asked.get("lang", message.language) == message.language
            )
        )[: self.search_depth]
        start = int(asked.get("cursor", 0))
        end = start + self._limit(request, 25)
        return {"posts": list(map(self._view, found[start:end]))} | ({"cursor": str(end)} if found[end:] else {})

    def author_feed(self, request):
        member = self._member(request.query["actor"])
        if not member:
            raise invalid("Profile not found")
        if member in self.failing_timelines:
            raise Answer(500, {"error": "InternalServerError"})
        entries = [(message.at, message, False) for message in self.messages if message.author is member]
        entries += [(at, message, True) for who, message, at in self.reposts if who is member]
        keyed = sorted(
            ((f"{stamp(at)}::{message.number:08}", message, again) for at, message, again in entries),
            key=lambda entry: entry[0],
            reverse=True,
        )
        page = [entry for entry in keyed if entry[0] < request.query.get("cursor", "9")][: self._limit(request, 50)]
        feed = [
            {"post": self._view(message)}
            | ({"reason": {"$type": "app.bsky.feed.defs#reasonRepost", "indexedAt": key[:24]}} if again else {})
            for key, message, again in page
        ]
        return {"feed": feed} | ({"cursor": page[-1][0]} if page else {})

    def posts(self, request):
        uris = self._at_most_25(request, "uris")
        return {"posts": [self._view(message) for message in self.messages if message.id in uris]}

    def search_actors(self, request):
        words = request.query["q"].split()
        found = [member for member in self.members if has_words(f"{member.handle} {member.description}", words)]
        found = found[: self._limit(request, 25)]
        return {"actors": [self._author(member) | {"description": member.description} for member in found]}

    def profiles(self, request):
        actors = self._at_most_25(request, "actors")
        if not all(re.fullmatch(r"did:\S+|[\w-]+(\.[\w-]+)+", actor) for actor in actors):
            raise invalid("actors must be a valid did or a handle")
        counts = {"followsCount": 3, "postsCount": 900}
        return {
            "profiles": [
                self._author(member) | counts | {"description": member.description, "followersCount": member.followers}
                for member in filter(None, map(self._member, actors))
            ]
        }

    def _new_tokens(self):
        self.access, self.refresh = f"access-{len(self.requests)}", f"refresh-{len(self.requests)}"
        return {"accessJwt": self.access, "refreshJwt": self.refresh, "handle": HANDLE}

    def _member(self, actor):
        return next((member for member in self.members if actor in (member.handle, did(member))), None)

    def _limit(self, request, default):
        limit = int(request.query.get("limit", default))
        if not 1 <= limit <= 100:
            raise invalid("limit can not be greater than 100")
        return limit

    def _at_most_25(self, request, name):
        if not 1 <= len(request.lists.get(name, ())) <= 25:
            raise invalid(f"{name} must not have more than 25 elements")
        return request.lists[name]

    def _author(self, member):
        labels = [label(did(member), value) for value in member.labels]
        if member.hidden:
            labels.append(label(f"at://{did(member)}/app.bsky.actor.profile/self", "!no-unauthenticated"))
        badge = {"verification": {"verifiedStatus": "valid"}} if member.verified else {}
        return {"did": did(member), "handle": member.handle, "displayName": member.handle, "labels": labels} | badge

    def _record(self, message):
        record = {"$type": POSTS, "text": message.text, "createdAt": stamp(message.at), "langs": [message.language]}
        own = {"$type": "com.atproto.label.defs#selfLabels", "values": [{"val": each} for each in message.self_labels]}
        return record | ({"labels": own} if message.self_labels else {})

    def _view(self, message):
        view = {"uri": message.id, "author": self._author(message.author), "record": self._record(message)}
        view["labels"] = [label(message.id, value) for value in message.labels + message.self_labels]
        view["labels"] += [label(message.id, "graphic-media")] * message.sensitive
        if embed := self._embed(message):
            view["embed"] = embed
        return view | {"indexedAt": stamp(message.at), "repostCount": message.reposts, "replyCount": 0, "likeCount": 0}

    def _embed(self, message):
        """After the lexicons in app.bsky.embed. A post has one video, or else pictures."""
        media = quote = None
        if message.pictures and (first := message.pictures[0]).video:
            media = {"$type": "app.bsky.embed.video#view", "cid": "bafkrei", "playlist": f"{first.url}.m3u8"}
            media |= {"thumbnail": first.url, "alt": first.alt}
        elif message.pictures:
            images = [
                {"thumb": f"{each.url}?small", "fullsize": each.url, "alt": each.alt} for each in message.pictures
            ]
            media = {"$type": "app.bsky.embed.images#view", "images": images}
        if message.quotes:
            view = self._view(message.quotes)
            record = {"$type": "app.bsky.embed.record#viewRecord", "value": view["record"]}
            record |= {key: view[key] for key in ("uri", "author", "labels", "indexedAt")}
            record["embeds"] = [view["embed"]] if "embed" in view else []
            quote = {"$type": "app.bsky.embed.record#view", "record": record}
        if media and quote:
            return {"$type": "app.bsky.embed.recordWithMedia#view", "record": quote, "media": media}
        return media or quote


class FakeJetstream:
    """After the service's docs/README.md and its lexicon, network.bsky.jetstream.subscribeEvents."""

    def __init__(self):
        self.events = []  # an event's place in this list is its seq
        self.subscriptions = []  # the parameters of each connection
        self.oldest = 0
        self.starts_at = None  # where a connection without a cursor begins; by default, with the next event
        self.down = False
        self._connections = set()
        self._news = threading.Condition()

    @contextmanager
    def running(self):
        with serve(self._send, "127.0.0.1", 0, process_request=self._admit, close_timeout=0.2) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            self.url = f"ws://127.0.0.1:{server.socket.getsockname()[1]}/xrpc/network.bsky.jetstream.subscribeEvents"
            yield self
            self.hang_up()

    def emit(self, author, key, operation, **more):
        self.announce("commit", author, operation=operation, collection=POSTS, rkey=str(key), **more)

    def announce(self, kind, author, **fields):
        with self._news:
            event = {"$type": f"network.bsky.jetstream.subscribeEvents#{kind}", "seq": len(self.events), "did": author}
            self.events.append(event | {"time": datetime.now(UTC).isoformat().replace("+00:00", "Z")} | fields)
            self._news.notify_all()

    def hang_up(self):
        for connection in list(self._connections):
            connection.close()

    def _admit(self, connection, request):
        asked = parse_qs(urlsplit(request.path).query)
        if self.down:
            return connection.respond(503, "unavailable")
        if len(request.path) > 8000 or not asked.keys() <= {"collections", "kinds", "dids", "cursor"}:
            return connection.respond(400, '{"error": "InvalidRequest"}')
        if "cursor" in asked and int(asked["cursor"][0]) < self.oldest:
            return connection.respond(400, '{"error": "CursorTooOld"}')
        start = len(self.events) if self.starts_at is None else self.starts_at
        cursor = int(asked.get("cursor", [start])[0])
        if cursor >= 10**15:
            cursor = sum(microseconds(event) < cursor for event in self.events)
        connection.asked, connection.place = asked, min(cursor, len(self.events))  # one in the future is the live tip
        self._connections.add(connection)
        self.subscriptions.append(asked)
        return None

    def _send(self, connection):
        with suppress(ConnectionClosed):
            while connection.close_code is None:
                with self._news:
                    self._news.wait_for(lambda: connection.place < len(self.events), 0.05)
                    events = self.events[connection.place :]
                connection.place += len(events)
                for event in events:
                    filters = {"dids": event["did"], "kinds": event["$type"].partition("#")[2]}
                    if all(value in connection.asked.get(name, [value]) for name, value in filters.items()):
                        connection.send(json.dumps({"$type": "message", "payload": event}))
        self._connections.discard(connection)
