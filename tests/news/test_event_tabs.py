import pytest

from tests.news.events import OUTLET, at, gather
from tests.news.newsroom import newsroom_fixture as newsroom_fixture
from tests.news.newsroom import story_of
from tests.news.test_event_decisions import edit
from twitrank.platforms.pictures import Picture, pack
from twitrank.platforms.records import Deletion
from twitrank.posts.store import store
from twitrank.text.first_hand import first_hand_rules

BOOM = "Huge boom just shook my house in Wilmington"
SMOKE = pack([Picture("https://pictures.example/smoke.jpg", "Smoke over a roof")])


@pytest.fixture
def explosion(newsroom, settings):
    settings.FETCH_PICTURES, newsroom.rejects = True, " my "
    reports = ["Explosion at a gas plant in Wilmington, officials say", "Wilmington explosion closes the port road"]
    return gather(*(newsroom.publish(text, created_at=at(1), **OUTLET)[0] for text in reports))


def tab(client, event, name):
    return client.get(event.get_absolute_url(), {"tab": name}).text


def test_a_witness_belongs_to_the_event_without_reading_as_a_report(explosion, newsroom, as_reader):
    others = [
        "Huge boom just shook my house in Leeds",
        "Painting my house in Wilmington today",
        "If my house was in Wilmington I would be scared of that boom",
    ]
    newsroom.publish(BOOM, BOOM, *others, created_at=at(0.9))
    newsroom.publish("Another boom just shook my street in Wilmington", created_at=at(72))
    page = as_reader.get(explosion.get_absolute_url(), {"tab": "first-hand"})
    assert [item.post.text for item in page.context["items"]] == [BOOM]


def test_a_witness_who_posts_later_shows_without_a_new_report(explosion, newsroom, as_reader):
    assert BOOM not in tab(as_reader, explosion, "first-hand")
    newsroom.publish(BOOM, created_at=at(1.1))
    assert BOOM in tab(as_reader, explosion, "first-hand")


def test_a_witness_who_deletes_their_post_is_gone_at_once(explosion, newsroom, as_reader):
    [post] = newsroom.publish(BOOM, created_at=at(1.1), pictures=SMOKE)
    assert BOOM in tab(as_reader, explosion, "first-hand") and BOOM in tab(as_reader, explosion, "pictures")
    store([Deletion(platform="x", id=post.source_id)])
    assert BOOM not in tab(as_reader, explosion, "first-hand") + tab(as_reader, explosion, "pictures")


def test_a_picture_shows_once_with_its_first_post_and_goes_with_a_hidden_story(explosion, newsroom, as_editor):
    texts = ["Firefighters reach the wrecked tanks", "Mayor visits the scene"]
    posts = [newsroom.publish(text, created_at=at(2 + n), pictures=SMOKE)[0] for n, text in enumerate(texts)]
    event = gather(explosion.stories.first().lead, *posts)
    page = tab(as_editor, event, "pictures")
    assert page.count('alt="Smoke over a roof"') == 1 and texts[0] in page and "Also in 1 later post" in page
    for post in posts:
        edit(as_editor, story_of(post), action="hide")
    assert "Smoke over a roof" not in tab(as_editor, event, "pictures")


@pytest.mark.parametrize(
    ("text", "is_first_hand"),
    [
        (BOOM, True),
        ("Just felt an earthquake, anyone else?", True),
        ("We are on lockdown and I can hear helicopters", True),
        ("刚刚被震醒了，吊灯一直晃", True),
        (f"RT @someone: {BOOM}", False),
        ('"It shook my house," a resident said', False),
        ("My heart goes out to everyone in Wilmington", False),
        ("【市民被震醒】记者从地震台获悉", False),
    ],
)
def test_first_hand_is_what_happened_to_the_writer(text, is_first_hand):
    assert first_hand_rules().is_first_hand(text) == is_first_hand
