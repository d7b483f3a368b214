import pytest

from twitrank.platforms.x import api_v2

ID = "1603823063690199040"


def test_x_is_read_in_its_newer_vocabulary():
    link = {"urls": [{"expanded_url": "https://x.com/a/status/1/photo/1"}, {"expanded_url": "https://example.org/a"}]}
    original = {"id": "7", "text": "cut…", "note_post": {"text": "whole &amp;amp; more", "entities": link}}
    repost = {"id": ID, "text": "RT @desk: cut…", "author_id": "5", "public_metrics": {"repost_count": 4}}
    repost["referenced_posts"] = [{"type": "retweeted", "id": "7"}]
    user = {"id": "5", "username": "reader", "public_metrics": {"post_count": 12}}
    (post,) = api_v2.records({"data": [repost], "includes": {"posts": [original], "users": [user]}})
    assert (post.text, post.link) == ("RT @desk: whole &amp; more", "https://example.org/a")
    assert (post.reposts, post.statuses, post.followers, post.repost_of) == (4, 12, None, "7")


def test_a_retweet_without_its_original_or_author_has_unknown_likes():
    metrics = {"retweet_count": 9, "like_count": 0, "reply_count": 0}
    entry = {"id": ID, "text": "RT @desk: cut…", "author_id": "5", "public_metrics": metrics}
    (post,) = api_v2.records({"data": entry | {"referenced_tweets": [{"type": "retweeted", "id": "7"}]}})
    assert (post.reposts, post.likes, post.replies, post.author_id, post.author) == (9, None, None, "5", "")
    assert post.created_at.date().isoformat() == "2022-12-16"


@pytest.mark.parametrize(
    ("verified", "kind", "notable"),
    [
        (True, "blue", False),
        (False, "government", True),
        (True, None, True),
        (False, "none", False),
        (None, None, None),
    ],
)
def test_a_paid_badge_is_not_verification(verified, kind, notable):
    assert api_v2.account({"id": "5", "verified": verified, "verified_type": kind}).verified is notable


def test_an_empty_page_from_x_is_no_error():
    assert api_v2.recognises({"meta": {"result_count": 0}})
    assert list(api_v2.records({"meta": {"result_count": 0}})) == []
