from datetime import UTC, datetime

import pytest

from twitrank.platforms.bluesky import parser


def sky_post(seen="2026-03-01T12:00:00Z", **record):
    author = {"did": "did:plc:a", "handle": "desk.example"}
    view = {"uri": "at://did:plc:a/app.bsky.feed.post/1", "author": author, "indexedAt": seen, "record": record}
    return parser.post(view)


def facet(start, end, uri):
    return {"index": {"byteStart": start, "byteEnd": end}, "features": [{"uri": uri}]}


def test_bluesky_links_are_restored_by_byte_offsets_and_linked_words_stay():
    facets = [facet(7, 25, "https://example.org/a-long-path"), facet(26, 30, "https://example.org/b")]
    post = sky_post(text="火灾 example.org/a-l... here", facets=facets)
    assert (post.text, post.link) == ("火灾 https://example.org/a-long-path here", "https://example.org/a-long-path")


def test_a_bare_link_card_lends_its_title_and_address():
    post = sky_post(text="", embed={"external": {"uri": "https://example.org/a", "title": "Harbour fire"}})
    assert (post.text, post.link) == ("Harbour fire", "https://example.org/a")


@pytest.mark.parametrize(
    ("made", "hour"),
    [("2026-03-01T11:00:00Z", 11), ("2030-01-01T00:00:00Z", 12), ("0000-10-14T15:06:10Z", 12), ("soon", 12), (5, 12)],
)
def test_a_bluesky_post_is_no_younger_than_its_arrival(made, hour):
    assert sky_post(text="a", createdAt=made).created_at == datetime(2026, 3, 1, hour, tzinfo=UTC)


def test_odd_shapes_in_a_bluesky_record_are_passed_over():
    post = sky_post(text="fire", facets=[7, {"index": 1}, facet(9, 2, 5)], embed="x", reply=[], langs="en")
    assert (post.text, post.link, post.reply_to, post.language) == ("fire", "", "", "")


@pytest.mark.parametrize(("status", "verified"), [("valid", True), ("invalid", False), ("none", False)])
def test_only_a_valid_bluesky_verification_counts(status, verified):
    profile = {"did": "did:plc:a", "handle": "a.example", "verification": {"verifiedStatus": status}}
    assert parser.account(profile).verified is verified
