from twitrank.platforms.formats import Formats, JsonShape
from twitrank.platforms.x import addresses, api_v1, api_v2, archive, layouts, repairs, web_app

FORMATS = Formats(
    shapes=(
        JsonShape("X web app", web_app.recognises, web_app.records),
        JsonShape("Twitter API v1.1", api_v1.recognises, api_v1.records),
        JsonShape("X API v2", api_v2.recognises, api_v2.records),
    ),
    archive=archive.FORMAT,
    layouts=layouts.LAYOUTS,
    hint_columns="tweet_id tweet_text tweet tweet_url retweet_count retweets in_reply_to_status_id",
    post_address=addresses.POST_ADDRESS,
    own_link=addresses.POST_OR_MEDIA,
    link_wrapper=addresses.SHORT_LINK,
    repair_text=repairs.unescape,
    repair_badge=repairs.repair_badge,
)
