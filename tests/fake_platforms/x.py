import re
from datetime import UTC, datetime, timedelta
from html import escape

from tests.fake_platforms.service import Answer, Service, ago, has_words, stamp

TOKEN = "x-bearer-for-tests"
EPOCH_MS = 1288834974657


def bad(message):
    return Answer(400, {"errors": [{"message": message}], "title": "Invalid Request"})


def problem(status, title, kind, host="api.x.com"):
    return Answer(status, {"title": title, "detail": title, "type": f"https://{host}/2/problems/{kind}"})


class FakeX(Service):
    routes = {
        "/2/usage/tweets": "usage",
        "/2/tweets/search/(recent|all)": "search",
        "/2/tweets": "posts",
        r"/2/users/(\d+)/tweets": "timeline",
        "/2/users/search": "search_users",
        "/2/users/by": "users_by",
    }

    def __init__(self):
        super().__init__()
        self.lag = timedelta(seconds=30)
        self.posts_sent = self.users_sent = 0
        self.user_search_needs_user = False
        self.reach_without_replies = 800

    def handle_of(self, name):
        return name

    def id_of(self, message):
        return str((round(message.at.timestamp() * 1000) - EPOCH_MS) << 22 | message.number)

    def rate_limited(self):
        return Answer(429, {"title": "Too Many Requests"}, x_rate_limit_reset=self.reset)

    def edit(self, message, text):
        edited = self.publish(message.author, text)
        message.versions = edited.versions = [message.id, edited.id]
        return edited

    def usage(self, request):
        self._authorise(request)
        return {"data": {"project_usage": str(self.posts_sent), "project_cap": "3000000"}}

    def search(self, request, reach):
        self._authorise(request)
        asked = request.query
        words, without, language = self._parse(asked["query"], 512 if reach == "recent" else 1024)
        if "since_id" in asked and ("start_time" in asked or "end_time" in asked):
            raise bad("Invalid use of 'since_id' in conjunction with 'start_time' or 'end_time'")
        start = self._time(asked, "start_time") or ago(days=7 if reach == "recent" else 30)
        end = self._time(asked, "end_time") or datetime.now(UTC) - self.lag
        if "end_time" in asked and end > ago(seconds=10):
            raise bad("'end_time' must be a minimum of 10 seconds prior to the request time.")
        if reach == "recent" and "start_time" in asked and start < ago(days=7):
            raise bad("'start_time' must be on or after seven days ago")
        if reach == "recent" and "since_id" in asked and self._made(asked["since_id"]) < ago(days=7):
            raise bad("'since_id' must be a tweet id created after seven days ago")
        found = self.newest_first(
            lambda message: (
                start <= message.at < end
                and has_words(message.text, words)
                and not (without and has_words(message.text, [without]))
                and language in ("", message.language)
                and not message.author.hidden
            )
        )
        return self._page(request, found, "next_token", 10, 100 if reach == "recent" else 500, scope=reach)

    def timeline(self, request, number):
        self._authorise(request)
        member = next((member for member in self.members if member.number == int(number)), None)
        if not member or member.hidden:
            return {"errors": [{"title": "Authorization Error", "parameter": "id", "resource_type": "user"}]}
        start = None if "since_id" in request.query else self._time(request.query, "start_time")
        found = self.newest_first(lambda message: message.author is member and (not start or message.at >= start))
        if "replies" in request.query.get("exclude", ""):
            found = [message for message in found[: self.reach_without_replies] if not message.is_reply]
        found = [message for message in found[:3200] if int(message.id) < int(request.query.get("until_id", 2**63))]
        return self._page(request, found, "pagination_token", 5, 100, scope=number)

    def posts(self, request):
        self._authorise(request)
        ids = request.query["ids"].split(",")
        if len(ids) > 100:
            raise bad("The number of values in the `ids` query parameter list is not between 1 and 100")
        known = {message.id: message for message in self.messages}
        reply = self._reply(request, [known[each] for each in ids if each in known and not known[each].author.hidden])
        for each in ids:
            if each not in known or known[each].author.hidden:
                title = "Authorization Error" if each in known else "Not Found Error"
                error = {"title": title, "parameter": "ids", "resource_type": "tweet", "resource_id": each}
                reply.setdefault("errors", []).append(error | {"value": each})
        return reply

    def search_users(self, request):
        if not request.authorization.startswith("OAuth "):
            self._authorise(request)
            if self.user_search_needs_user:
                raise problem(403, "Unsupported Authentication", "unsupported-authentication")
        if not re.fullmatch(r"[A-Za-z0-9_' ]{1,50}", request.query["query"]):
            raise bad("The `query` query parameter value does not match")
        words = request.query["query"].split()
        found = [member for member in self.members if has_words(f"{member.handle} {member.description}", words)]
        return self._users(request, found[: int(request.query.get("max_results", 100))])

    def users_by(self, request):
        self._authorise(request)
        names = request.query["usernames"].lower().split(",")
        if not all(re.fullmatch(r"[a-z0-9_]{1,15}", name) for name in names):
            raise bad("The `usernames` query parameter value does not match")
        return self._users(request, [member for member in self.members if member.handle.lower() in names])

    def _authorise(self, request):
        if request.authorization != f"Bearer {TOKEN}":
            raise Answer(401, {"title": "Unauthorized", "type": "about:blank", "detail": "Unauthorized"})

    def _parse(self, query, longest):
        """Stricter than X: anything outside quotation marks but three known operators is refused."""
        if len(query) > longest:
            raise bad("Rule length exceeds the maximum allowable")
        found = re.fullmatch(r'((?:"[^"\\]+" )+)(?:-"([^"\\]+)" )?(?:lang:(?!zh)([a-z]{2}) )?-is:retweet', query)
        if not found:
            raise bad("no viable alternative at input")
        return re.findall('"([^"]+)"', found[1]), found[2], found[3] or ""

    def _time(self, asked, name):
        if name in asked and not re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", asked[name]):
            raise bad(f"The `{name}` query parameter value is not a valid RFC3339 date-time")
        return datetime.fromisoformat(asked[name]) if name in asked else None

    def _made(self, post_id):
        return datetime.fromtimestamp(((int(post_id) >> 22) + EPOCH_MS) / 1000, UTC)

    def _page(self, request, found, token_name, least, most, scope):
        asked = request.query
        size = int(asked.get("max_results", 10))
        if not least <= size <= most:
            raise bad(f"The `max_results` query parameter value [{size}] is not between {least} and {most}")
        scope = f"{scope}/{asked.get('since_id')}/{asked.get('start_time')}"
        token_scope, _, below = asked.get(token_name, f"{scope}|{2**63}").partition("|")
        if token_scope != scope:
            raise bad("Invalid 'next_token'")
        found = [message for message in found if int(asked.get("since_id", 0)) < int(message.id) < int(below)]
        meta = {"result_count": len(found[:size])}
        if found:
            meta |= {"newest_id": found[0].id, "oldest_id": found[:size][-1].id}
        if found[size:]:
            meta["next_token"] = f"{scope}|{meta['oldest_id']}"
        return self._reply(request, found[:size]) | {"meta": meta}

    def _reply(self, request, messages):
        if not messages:
            return {}
        self.posts_sent += len(messages)
        reply = {"data": [self._post(request, message) for message in messages]}
        if "author_id" in request.query.get("expansions", ""):
            authors = {message.author.number: message.author for message in messages}
            reply["includes"] = {"users": self._users(request, list(authors.values()))["data"]}
        media = [self._media(request, each, place) for each in messages for place in range(len(each.pictures))]
        if media and "attachments.media_keys" in request.query.get("expansions", "").split(","):
            reply.setdefault("includes", {})["media"] = media
        return reply

    def _media(self, request, message, place):
        upload = message.pictures[place]
        always = {"media_key": f"3_{message.id}{place}", "type": "video" if upload.video else "photo"}
        extra = {"preview_image_url" if upload.video else "url": upload.url}
        return always | self._only(extra | ({"alt_text": upload.alt} if upload.alt else {}), request, "media.fields")

    def _post(self, request, message):
        whole = escape(message.text, quote=False)
        extra = {
            "created_at": stamp(message.at),
            "author_id": str(message.author.number),
            "lang": message.language,
            "public_metrics": {"retweet_count": message.reposts, "reply_count": 0, "like_count": 0},
        } | ({"note_tweet": {"text": whole}} if len(whole) > 280 else {})
        if message.is_reply:
            extra["referenced_tweets"] = [{"type": "replied_to", "id": "20"}]
        if message.quotes:
            extra.setdefault("referenced_tweets", []).append({"type": "quoted", "id": message.quotes.id})
        if message.pictures:
            extra["attachments"] = {"media_keys": [f"3_{message.id}{place}" for place in range(len(message.pictures))]}
        extra["possibly_sensitive"] = message.sensitive
        always = {"id": message.id, "text": whole[:280], "edit_history_tweet_ids": message.versions or [message.id]}
        return always | self._only(extra, request, "tweet.fields")

    def _users(self, request, members):
        self.users_sent += len(members)
        users = []
        for member in members:
            extra = {"description": member.description, "protected": member.hidden, "verified_type": "none"}
            extra["public_metrics"] = {"followers_count": member.followers, "following_count": 3, "tweet_count": 9}
            always = {"id": str(member.number), "username": member.handle, "name": member.handle}
            users.append(always | self._only(extra, request, "user.fields"))
        return {"data": users} if users else {}

    def _only(self, fields, request, parameter):
        return {name: value for name, value in fields.items() if name in request.query.get(parameter, "").split(",")}
