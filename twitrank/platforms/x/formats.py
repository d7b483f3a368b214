import re

from twitrank.core.translation import gettext_lazy
from twitrank.platforms.formats import Formats, JsonShape, Layout
from twitrank.platforms.x import addresses, api_v1, api_v2, archive, repairs, web_app

FORMATS = Formats(
    shapes=(
        JsonShape(gettext_lazy("X web app"), web_app.recognises, web_app.records),
        JsonShape("Twitter API v1.1", api_v1.recognises, api_v1.records),
        JsonShape("X API v2", api_v2.recognises, api_v2.records),
    ),
    archive=archive.FORMAT,
    layouts=(
        Layout("twarc-csv", "author.username referenced_tweets.retweeted.id", "x", repair=repairs.line_breaks),
        Layout("4CAT", "thread_id body is_retweet", "x", {"author_verified": ""}),  # which is the paid badge
    ),
    words={"post": "twitter 推文"},
    hint=re.compile("tweet|twitter|^(?:inreplyto|replyto)statusid"),
    read_address=addresses.read_address,
    own_link=addresses.OWN_PAGE,
    link_wrapper=addresses.SHORT_LINK,
    repair_text=repairs.unescape,
    complete=repairs.repair_badge,
)
