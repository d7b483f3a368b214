from tests.factories import make_posts
from tests.news.events import OUTLET, at
from tests.news.newsroom import CHATTER, FERRY, RATES, story_of, unrelated
from tests.news.newsroom import newsroom_fixture as newsroom_fixture
from tests.news.test_event_decisions import edit
from twitrank.platforms.records import Deletion
from twitrank.posts.store import store


def test_an_account_has_its_profile_its_posts_and_its_record(newsroom, as_editor, as_reader):
    [first] = newsroom.publish(FERRY, created_at=at(0), author_description="Island news", **OUTLET)
    newsroom.publish("Karsholm ferry sinks and 40 passengers on board await rescue", created_at=at(1), author="other")
    newsroom.publish(RATES, created_at=at(1), author="banker")
    [late] = newsroom.publish("Interest rates up by half a point, central bank says", created_at=at(2), **OUTLET)
    newsroom.publish(CHATTER, created_at=at(3), **OUTLET)
    edit(as_editor, story_of(late), action="false", reason="They were cut.")

    page = as_reader.get(first.account.get_absolute_url())
    record = page.context["record"]
    assert (record.stories, record.first, record.followed, record.events_broken) == (2, 1, 1, 1)
    assert record.marks == {"confirmed": 0, "disputed": 0, "false": 1}
    assert all(words in page.text for words in ("Island news", FERRY, CHATTER, "They were cut."))
    assert f'href="{first.account.get_absolute_url()}"' in as_reader.get("/news/").text


def test_older_posts_follow_without_a_gap_or_more_queries(newsroom, as_reader, count_queries):
    path = newsroom.publish(unrelated(0))[0].account.get_absolute_url()
    queries = count_queries(as_reader, path)
    newsroom.publish(*map(unrelated, range(1, 25)))
    first = as_reader.get(path).context
    second = as_reader.get(path, {"before": first["older"]}).context
    assert [row[0].text for row in first["rows"] + second["rows"]] == [unrelated(n) for n in reversed(range(25))]
    assert count_queries(as_reader, path) == queries


def test_the_profile_of_one_who_deleted_everything_is_not_shown(db, as_reader):
    [post] = make_posts(FERRY)
    store([Deletion(platform="x", id=post.source_id)])
    assert as_reader.get(post.account.get_absolute_url()).status_code == 404
