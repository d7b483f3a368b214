from twitrank.platforms.mastodon import parser
from twitrank.platforms.records import Deletion, PostRecord


def toot(content, **more):
    account = {"acct": "desk", "username": "desk", "url": "https://social.example/@desk", "followers_count": -1}
    return {"uri": "https://social.example/1", "content": content, "account": account} | more


def test_mastodon_html_becomes_text_with_its_warning_first():
    post = parser.status(toot("<p>one &amp;amp; <b>t</b>wo<br>three</p><p>&lt;four&gt;</p>", spoiler_text="Fire"))
    assert post.text == "Fire\n\none &amp; two\nthree\n\n<four>"
    assert (post.author, post.followers, post.author_verified) == ("desk@social.example", None, False)


def test_a_boost_takes_its_text_and_counts_from_the_original():
    original = toot("<p>fire</p>", uri="https://other.example/9", reblogs_count=8)
    post = parser.status(toot("", reblog=original, reblogs_count=0))
    assert isinstance(post, PostRecord)
    assert (post.text, post.repost_of, post.reposts) == ("RT @desk@social.example: fire", original["uri"], 8)


def test_a_direct_message_is_never_a_post():
    assert parser.status(toot("<p>secret</p>", visibility="direct")) == Deletion("mastodon", "https://social.example/1")


def test_a_proven_link_is_mastodons_verification():
    fields = [{"value": '<a href="https://a.example"><span>https://</span>a.example</a>', "verified_at": "2026-01-01"}]
    account = parser.account(toot("")["account"] | {"fields": [*fields, {"value": "b", "verified_at": None}]})
    assert (account.verified, account.verification) == (True, "https://a.example")
