"""Small files in the shapes of real exports, each imported with no option. Their people and posts are fiction."""

import csv
import io
from pathlib import Path

import pytest

from judging.desk.models import Answer
from judging.feeds.headlines import headline_texts
from judging.queries.models import Query
from tests.imports.test_command import twitrank_import
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress
from twitrank.posts.csv_export import write_posts
from twitrank.posts.models import Account, Post

pytestmark = pytest.mark.django_db
CASES = Path(__file__).parent / "cases"
FIRST, SECOND = "1763901234567891231", "1763911234567891232"
AT = "2024-03-02T12:16:05Z"

# Columns of the export, oldest post first.
POSTS = {
    "truth-html.csv": {
        "text": ["The ferry is back & running.\n\nTimes: https://pell.example/ferry", ""],
        "link": ["https://pell.example/ferry", ""],
        "pictures": ["", '[{"url":"https://files.pell.example/a.jpg"}]'],
        "author": ["miraquay", "miraquay"],
        "likes": ["560", "30"],
        "reposts": ["34", "2"],
        "favourites": ["", ""],
    },
    "minet-bluesky.csv": {
        "id": [
            "at://did:plc:aaaabbbbccccddddeeeeffff/app.bsky.feed.post/3kaaaaaaaaa2a",
            "at://did:plc:gggghhhhiiiijjjjkkkkllll/app.bsky.feed.post/3kbbbbbbbbb2b",
        ],
        "platform": ["bluesky"] * 2,
        "created_at": [AT, "2024-03-02T13:00:00Z"],
        "author": ["miraquay.bsky.social", "tomferrow.bsky.social"],
        "link": ["", ""],
    },
    "own-address.csv": {
        "platform": ["x", "x"],
        "link": ["", ""],
        "text": ["Boats & cranes moved from the pier", "Smoke over the east pier"],
    },
    "ids-no-platform.csv": {
        "platform": ["x", "x"],
        "text": ["Boats & cranes moved => north quay", "The ferry runs again from noon"],
    },
    "js-rounded-id.jsonl": {"id": [FIRST, "1763911234567891968"]},
    "weibo-flat-ids.csv": {"id": ["LmaAa1bBb", "LmcCc2dDd", "LmeEe3fFf"]},
    "language-guess.csv": {"language": ["und"] * 3},
    "display-name.csv": {"author": ["", ""], "author_name": ["Mira Quay"] * 2, "followers": ["52", "9000"]},
    "minet-x.csv": {"repost_of": ["", FIRST, ""], "reply_to": ["", "", FIRST], "statuses": ["886", "40", "75"]},
    "snscrape-pandas.csv": {
        "followers": ["5210", "87"],
        "author_name": ["Mira Quay", "Tom Ferrow"],
        "author_verified": ["true", "false"],
        "author_id": ["4100200", "4100300"],
    },
    "academictwitter": {"followers": ["5210", "5210"], "author": ["mira_quay"] * 2},
    "comments-column.csv": {"replies": ["30", "11"], "reposts": ["48", ""]},
    "weibo-web-reposts.json": {"platform": ["weibo"] * 2, "author": ["码头小林", "东岸阿梅"], "likes": ["13", "4"]},
    "mastodon-outbox.json": {"platform": ["mastodon"] * 2, "author": ["miraquay@social.example"] * 2},
}


@pytest.mark.parametrize("name", POSTS)
def test_posts(name):
    twitrank_import(CASES / name)
    write_posts(out := io.StringIO(), Progress(), plain=True)
    rows = list(csv.DictReader(io.StringIO(out.getvalue())))
    assert {column: [row[column] for row in rows] for column in POSTS[name]} == POSTS[name]


def test_namesakes_are_not_one_account():
    twitrank_import(CASES / "display-name.csv")
    twitrank_import(CASES / "display-name.csv")
    assert sorted(Account.objects.values_list("followers", flat=True)) == [52, 9000]


def test_the_command_says_what_it_understood():
    out, err = twitrank_import(CASES / "comments-column.csv")
    assert out.partition(": ")[2].splitlines() == [
        "Read 2 posts: 2 new. Could not read 1 value.",
        "  comments-column.csv: read as a table of posts.",
        "  Used: date → created_at, text, likes, comments → replies, retweets → reposts.",
        "  Posts without an id: 2; without a time: 0; without a platform: 0.",
    ]
    assert err.startswith("comments-column.csv, line 3: retweets: '2,0") and err.count("\n") == 1


def test_one_cause_is_reported_once_with_its_remedy():
    with pytest.raises(UserError, match=r"lines 2, 3: tweet_id: .* rounded .*--column id=") as raised:
        twitrank_import(CASES / "all-ids-rounded.csv")
    assert str(raised.value).count("rounded by") == 1
    twitrank_import(CASES / "all-ids-rounded.csv", "--column", "id=")
    assert [(f"{post.created_at:%d %H:%M}", post.account.handle) for post in Post.objects.order_by("pk")] == [
        ("24 11:35", "mira_quay"),
        ("25 02:36", "tom_ferrow"),
    ]


def test_the_same_posts_from_five_tools_are_stored_once():
    for name in ("snscrape-pandas.csv", "academictwitter", "display-name.csv", "minet-x.csv", "own-address.csv"):
        twitrank_import(CASES / name)
    assert sorted(Post.objects.values_list("source_id", flat=True)) == [FIRST, SECOND, "1763921234567891233"]


def test_rss_1_is_a_feed_and_opml_is_sent_to_feeds():
    twitrank_import("--headlines", CASES / "rss1.rdf")
    with pytest.raises(UserError, match=r"list of feeds.*under Headlines"):
        twitrank_import("--headlines", CASES / "feed-list.opml")
    assert headline_texts("en") == ["Harbour road closed after fire", "Ferry service resumes at noon"]


@pytest.mark.parametrize(
    ("name", "queries", "answers"),
    [
        ("quepid-short-row.csv", 2, [("imported", "p1", 2)]),
        ("quepid-book.csv", 1, [("Ana Pell", "p1", 2), ("Bo Quay", "p1", 3), ("Bo Quay", "p2", 1)]),
        ("editor-case.csv", 1, [("Ana", "p1", 3), ("Ana", "p2", 2)]),
    ],
)
def test_judgments(name, queries, answers):
    twitrank_import(CASES / "posts-for-judgments.csv", CASES / name)
    given = Answer.objects.order_by("pk").values_list("editor__name", "candidate__post__source_id", "grade")
    latest = {(editor, post): grade for editor, post, grade in given}
    assert (Query.objects.count(), sorted((*key, grade) for key, grade in latest.items())) == (queries, answers)
