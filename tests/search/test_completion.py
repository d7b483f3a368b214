import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.factories import make_post, make_posts
from twitrank.core.progress import Progress
from twitrank.platforms.records import Deletion
from twitrank.posts import vocabulary
from twitrank.posts.store import store


@pytest.fixture
def offered(as_reader):
    def ask(q):
        vocabulary.take_a_turn(Progress())
        return as_reader.get("/api/complete", {"q": q}).json()

    return ask


@pytest.mark.parametrize(
    ("typed", "searches"),
    [
        ("flo", ["flowers", "flood"]),
        ("Floo", ["Flood"]),
        ("river flo", ["river flood"]),
        ("river f", ["river flood"]),
        ('"river bri', ['"river bridge']),
        ("garage flo", ["garage flowers", "garage flood"]),
        ("flowers", []),
        ("flo ", []),
        ("武漢", ["武漢地震"]),
        ("", []),
    ],
)
def test_the_last_word_is_completed_to_fit_the_others(offered, typed, searches):
    make_posts(*(f"flowers {n}" for n in range(5)), "river flood", "a flood at the river bridge", "river floods")
    make_posts("武汉地震了", "武汉地震消息", "武汉下雪")
    assert offered(typed)["words"] == searches


def test_new_words_arrive_by_themselves_and_deleted_ones_go(as_reader, run_jobs):
    def words():
        return as_reader.get("/api/complete?q=zorb").json()["words"]

    post = make_post("the zorblatt has landed")
    run_jobs()
    assert words() == ["zorblatt"]
    store([Deletion(post.platform, post.source_id)])
    assert words() == []


def test_the_most_followed_accounts_with_posts_come_first(offered):
    make_post(author="PortNews", author_name="Port News", followers=900)
    make_post(author="port_fan", followers=3)
    make_post(author="sport", followers=10**6)
    gone = make_post("withdrawn", author="porter", followers=10**6)
    store([Deletion(gone.platform, gone.source_id)])
    first, second = offered("por")["accounts"]
    assert first == {"q": "from:PortNews", "handle": "PortNews", "name": "Port News", "platform": "x"}
    assert second["q"] == "from:port_fan"
    assert [each["q"] for each in offered("ferry -from:port_")["accounts"]] == ["ferry -from:port_fan"]
    assert [each["q"] for each in offered("ferry @s")["accounts"]] == ["ferry from:sport"]


def test_it_has_searchs_rule_of_access(client, db, settings):
    assert client.get("/api/complete?q=riv").status_code == 401
    settings.PUBLIC = True
    assert client.get("/api/complete?q=riv").status_code == 200


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text() | st.lists(st.sampled_from(["from:", "@", "-", '"', "riv", "İß", "武", " ", "%", "\0"])).map("".join))
def test_any_text_gets_an_answer(offered, typed):
    assert set(offered(typed)) == {"words", "accounts", "events"}
