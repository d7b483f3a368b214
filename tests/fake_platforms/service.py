"""What the stand-ins share: accounts, posts, a rate limit, and a record of every request."""

import json
import re
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qs, unquote, urlsplit

from tests.loopback import Handler, running_server


def ago(**span):
    return datetime.now(UTC) - timedelta(**span)


def stamp(moment):
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


@dataclass
class Member:
    number: int
    handle: str
    description: str = ""
    followers: int = 50
    hidden: bool = False  # protected, or to be seen only when signed in
    verified: bool = False
    labels: list = field(default_factory=list)  # Bluesky's moderators'
    remote: bool = False  # on another Mastodon server


@dataclass
class Upload:
    url: str  # of the picture, or of a video's still
    alt: str = ""
    video: bool = False


@dataclass
class Message:
    number: int
    author: Member
    text: str
    at: datetime
    reposts: int = 0
    private: bool = False
    unlisted: bool = False
    is_reply: bool = False
    labels: list = field(default_factory=list)  # Bluesky's moderators'
    self_labels: list = field(default_factory=list)
    language: str = "en"
    id: str = ""  # as the product stores it
    versions: list = field(default_factory=list)
    pictures: list = field(default_factory=list)  # of Upload
    sensitive: bool = False
    quotes: "Message | None" = None


class Answer(Exception):
    """Raised to end a request with an error."""

    def __init__(self, status, body, **headers):
        self.status, self.body, self.headers = status, body, headers


class Request:
    def __init__(self, handler):
        address = urlsplit(handler.path)
        self.path, self.lists = unquote(address.path), parse_qs(address.query, keep_blank_values=True)
        self.query = {name: values[-1] for name, values in self.lists.items()}
        self.authorization = handler.headers.get("Authorization", "")
        self.body = json.loads(handler.rfile.read(int(handler.headers.get("Content-Length", 0))) or "{}")
        self.reply_headers = {}


class _Handler(Handler):
    def do_GET(self):
        status, body, headers = self.server.service.answer(Request(self))
        if not isinstance(body, bytes):
            body, headers = json.dumps(body).encode(), headers | {"Content_Type": "application/json"}
        self.reply(body, status, **headers)

    do_POST = do_GET


class Service:
    routes: dict[str, str]  # a pattern for the path, and the method that answers it

    def __init__(self):
        self.members, self.messages, self.requests = [], [], []
        self.allowance = None  # requests left before the rate limit
        self.failure = None  # an Answer for every request
        self.reset = int(time.time()) + 600
        self._published = 0
        self._lock = threading.Lock()

    @contextmanager
    def running(self):
        with running_server() as server:
            server.RequestHandlerClass, server.service = _Handler, self
            self.url = f"http://127.0.0.1:{server.server_port}"
            yield self

    def join(self, name, description="", **more):
        self.members.append(Member(1000 + len(self.members), self.handle_of(name), description, **more))
        return self.members[-1]

    def publish(self, author, text, at=None, **more):
        self._published += 1
        at = at or datetime.now(UTC)
        message = Message(self._published, author, text, at.replace(microsecond=at.microsecond // 1000 * 1000), **more)
        message.id = self.id_of(message)
        self.messages.append(message)
        return message

    def publish_many(self, author, text, count, newest=None, apart=timedelta(seconds=1)):
        newest = newest or ago(minutes=5)
        return [self.publish(author, f"{text} {n}", newest - apart * (count - 1 - n)) for n in range(count)]

    def delete(self, message):
        self.messages.remove(message)

    def newest_first(self, wanted):
        return sorted(filter(wanted, self.messages), key=lambda message: (message.at, message.number), reverse=True)

    def asked(self, part):
        return [request for request in self.requests if part in request.path]

    def answer(self, request):
        with self._lock:
            self.requests.append(request)
            try:
                if self.failure:
                    raise self.failure
                if self.allowance is not None:
                    if self.allowance == 0:
                        raise self.rate_limited()
                    self.allowance -= 1
                for pattern, method in self.routes.items():
                    if found := re.fullmatch(pattern, request.path):
                        return 200, getattr(self, method)(request, *found.groups()), request.reply_headers
                raise Answer(404, {"error": "Not Found"})
            except Answer as answer:
                return answer.status, answer.body, answer.headers


def has_words(text, words):
    return all(word.lower() in text.lower() for word in words)
