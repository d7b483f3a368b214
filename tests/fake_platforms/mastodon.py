import re
from datetime import UTC, datetime
from html import escape

from tests.fake_platforms.service import Answer, Service, has_words, stamp

TOKEN = "mastodon-token-for-tests"
DOMAIN = "social.example"
NOT_FOUND = Answer(404, {"error": "Record not found"})


def local_id(message):
    return round(message.at.timestamp() * 1000) << 16 | message.number


def hashtags(message):
    return re.findall(r"#(\w+)", message.text.lower())


class FakeMastodon(Service):
    routes = {
        "/api/v2/instance": "instance",
        "/api/v2/search": "search",
        "/api/v1/timelines/tag/([^/]+)": "tag_timeline",
        "/api/v1/accounts/lookup": "look_up",
        r"/api/v1/accounts/(\d+)/statuses": "statuses",
        r"/api/v1/statuses/(\d+)": "status",
    }

    def __init__(self):
        super().__init__()
        self.members_only = False
        self.full_text = True
        self.hashtag_feeds = {"local": "public", "remote": "public"}

    def handle_of(self, name):
        return f"{name}@{DOMAIN}"

    def id_of(self, message):
        return f"https://{DOMAIN}/users/{message.author.number}/statuses/{message.number}"

    def rate_limited(self):
        reset = datetime.fromtimestamp(self.reset, UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")
        return Answer(429, {"error": "Too many requests"}, X_RateLimit_Reset=reset)

    def instance(self, request):
        return {"domain": DOMAIN, "configuration": {"timelines_access": {"hashtag_feeds": self.hashtag_feeds}}}

    def search(self, request):
        asked, signed_in = request.query, self._signed_in(request)
        if not signed_in and ("offset" in asked or asked.get("resolve") == "true"):
            raise Answer(401, {"error": "Search queries pagination is not supported without authentication"})
        reply = {"accounts": [], "statuses": [], "hashtags": []}
        if asked["type"] == "accounts":
            found = [
                each for each in self.members if has_words(f"{each.handle} {each.description}", asked["q"].split())
            ]
            reply["accounts"] = list(map(self._account, found[: self._limit(request)]))
        elif signed_in and self.full_text:
            words = re.findall('"([^"]+)"', asked["q"])
            found = self._between(request, lambda message: has_words(message.text, words))
            reply["statuses"] = list(map(self._status, found[: self._limit(request)]))
        return reply

    def tag_timeline(self, request, tag):
        """As timelines/tag_controller.rb and TagFeed: an unknown tag or a disabled feed is an empty list."""
        if (self.members_only or set(self.hashtag_feeds.values()) != {"public"}) and not self._signed_in(request):
            raise Answer(422, {"error": "This method requires an authenticated user"})
        if not re.fullmatch(r"[^\s#]+", tag):
            raise NOT_FOUND
        if not any(tag in hashtags(message) for message in self.messages):
            return []
        tags = set([tag, *request.lists.get("any[]", ())][:4])
        return self._timeline(request, lambda each: tags.intersection(hashtags(each)) and self._is_listed(each))

    def _is_listed(self, message):
        feed = self.hashtag_feeds["remote" if message.author.remote else "local"]
        return not (message.private or message.unlisted or feed == "disabled")

    def look_up(self, request):
        member = next((member for member in self.members if member.handle == request.query["acct"]), None)
        if not member:
            raise NOT_FOUND
        return self._account(member)

    def statuses(self, request, number):
        return self._timeline(request, lambda message: message.author.number == int(number) and not message.private)

    def status(self, request, number):
        message = next((message for message in self.messages if local_id(message) == int(number)), None)
        if not message or (message.private and not self._signed_in(request)):
            raise NOT_FOUND
        return self._status(message)

    def _signed_in(self, request):
        if request.authorization not in ("", f"Bearer {TOKEN}"):
            raise Answer(401, {"error": "The access token is invalid"})
        return bool(request.authorization)

    def _limit(self, request):
        self._signed_in(request)
        return min(int(request.query.get("limit", 20)), 40)

    def _between(self, request, wanted):
        asked = request.query
        low, high = int(asked.get("min_id") or asked.get("since_id") or 0), int(asked.get("max_id", 2**63))
        return self.newest_first(lambda message: wanted(message) and low < local_id(message) < high)

    def _timeline(self, request, wanted):
        """min_id gives the posts just above it. Anything else, since_id too, gives the newest."""
        found, limit = self._between(request, wanted), self._limit(request)
        page = found[-limit:] if "min_id" in request.query else found[:limit]
        if page:
            older, newer = f"max_id={local_id(page[-1])}", f"min_id={local_id(page[0])}"
            request.reply_headers["Link"] = f'<{self.url}/x?{older}>; rel="next", <{self.url}/x?{newer}>; rel="prev"'
        return list(map(self._status, page))

    def _account(self, member):
        name = member.handle.partition("@")[0]
        return {
            "id": str(member.number),
            "username": name,
            "acct": f"{name}@elsewhere.example" if member.remote else name,
            "noindex": None if member.remote else member.hidden,
            "url": f"https://{DOMAIN}/@{name}",
            "display_name": name,
            "note": f"<p>{escape(member.description)}</p>",
            "followers_count": member.followers,
            "following_count": 3,
            "statuses_count": 9,
        }

    def _status(self, message):
        return {
            "id": str(local_id(message)),
            "uri": message.id,
            "created_at": stamp(message.at),
            "content": f"<p>{escape(message.text)}</p>",
            "language": message.language,
            "visibility": "private" if message.private else "unlisted" if message.unlisted else "public",
            "reblogs_count": message.reposts,
            "favourites_count": 0,
            "replies_count": 0,
            "tags": [{"name": tag} for tag in hashtags(message)],
            "account": self._account(message.author),
            "sensitive": message.sensitive,
            "media_attachments": list(map(self._attachment, message.pictures)),
            "quote": message.quotes and {"state": "accepted", "quoted_status": self._status(message.quotes)},
        }

    def _attachment(self, upload):
        return {
            "type": "video" if upload.video else "image",
            "url": f"{upload.url}.mp4" if upload.video else upload.url,
            "preview_url": upload.url if upload.video else f"{upload.url}?small",
            "description": upload.alt or None,
        }
