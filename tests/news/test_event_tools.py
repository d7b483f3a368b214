"""The editors' pages for events, and the queries that are made from events."""

from datetime import timedelta

import pytest

from judging.feeds.models import Feed
from judging.queries.models import Query, Suggestion
from ranking.news import stories
from ranking.news.decisions import holds
from ranking.news.event_queries import suggest_queries
from ranking.news.models import Event
from tests.factories import NOON, make_post, make_posts
from tests.news.newsroom import RATES, unrelated
from tests.news.newsroom import newsroom_fixture as newsroom_fixture
from tests.news.test_event_decisions import edit, event_of, gather
from twitrank.core.progress import Progress
from twitrank.ops.expiry import expire
from twitrank.platforms.records import Deletion
from twitrank.posts.store import store

QUAKE = "Strong earthquake shakes Lima, and buildings sway downtown"
ROADS = "Coast road closed by falling rocks after the earthquake in Lima"
SCHOOLS = "Schools stay shut on Tuesday while engineers assess Lima earthquake damage"


@pytest.fixture
def quake(newsroom):
    first = newsroom.story(QUAKE, author="andes_wire")
    return gather(first, newsroom.story(ROADS, author="coast_radio", created_at=NOON + timedelta(hours=9)))


@pytest.fixture
def fragment(newsroom, quake, as_editor):
    """More of the quake, in an event of its own."""
    story = newsroom.story(SCHOOLS, author="city_desk", created_at=NOON + timedelta(days=1))
    edit(as_editor, gather(quake.stories.first(), story), action="split", story=[story.pk])
    return event_of(story)


def make_query(client, event):
    return client.post(f"/queries/from-event/{event.pk}/", follow=True)


def suggested(client):
    return [form.instance.words for form in client.get("/queries/suggested/").context["forms"]]


def test_only_editors_get_the_tools_and_only_admins_the_query(quake, as_reader, as_editor, as_admin):
    pages = [client.get(quake.get_absolute_url()).text for client in (as_reader, as_editor, as_admin)]
    assert ["Edit this event" in page for page in pages] == [False, True, True]
    assert ["Make a query" in page for page in pages] == [False, False, True]


def test_the_other_event_is_among_the_likely_ones_or_found_by_words(newsroom, quake, fragment, as_editor):
    rates = event_of(newsroom.story(RATES))
    edit(as_editor, rates, action="retitle", title="Dearer loans")

    def offered(words=""):
        page = as_editor.get(f"{quake.get_absolute_url()}merge/", {"q": words})
        return [card.event for card in page.context["others"]]

    assert offered() == offered("lima schools") == [fragment]
    assert offered("interest rate") == offered("dearer") == [rates]
    assert offered("lima interest") == offered("\0?") == []


def test_the_stories_to_split_off_are_narrowed_by_words(quake, as_editor):
    def offered(words=""):
        page = as_editor.get(f"{quake.get_absolute_url()}split/", {"q": words})
        return [card.story.lead.text for card in page.context["cards"]]

    assert (offered(), offered("rock"), offered("strong"), offered("ock")) == ([QUAKE, ROADS], [ROADS], [QUAKE], [])
    roads = quake.stories.latest("first_at")
    page = as_editor.post(f"{quake.get_absolute_url()}edit/", {"action": "split", "story": roads.pk}, follow=True)
    assert page.redirect_chain[0][0] == event_of(roads).get_absolute_url() != quake.get_absolute_url()


def test_the_lists_cover_events(newsroom, quake, as_editor):
    edit(as_editor, quake, action="hide")
    edit(as_editor, quake, action="retitle", title="<b>Lima</b>")
    edit(as_editor, newsroom.story(RATES), action="hide")
    hidden = as_editor.get("/news/hidden/")
    assert [card.event for card in hidden.context["event_cards"]] == [quake]
    assert [card.story.lead.text for card in hidden.context["cards"]] == [RATES]
    decisions = as_editor.get("/news/decisions/").text
    assert decisions.count(f'href="{quake.get_absolute_url()}"') == 2 and "&lt;b&gt;Lima" in decisions


@pytest.mark.parametrize("address", ["/news/hidden/", "/news/decisions/"])
def test_a_longer_list_takes_no_more_queries(newsroom, as_editor, count_queries, address):
    counts = []
    for numbers in (range(2), range(2, 8)):
        for story in [newsroom.story(unrelated(number)) for number in numbers]:
            edit(as_editor, story, action="hide")
            edit(as_editor, event_of(story), action="hide")
        counts.append(count_queries(as_editor, address))
    assert counts[0] == counts[1]


def test_a_click_makes_a_query_that_finds_the_events_posts(newsroom, quake, as_admin):
    witness = make_post("lol was that an earthquake? Lima people?", created_at=quake.first_at - timedelta(minutes=20))
    make_post("Remembering the Lima earthquake of my childhood", created_at=NOON - timedelta(days=9))
    make_query(as_admin, quake)
    query = Query.objects.get()
    assert (set(query.words.split()), query.place) == ({"earthquake", "Lima"}, "Lima, Peru")
    assert timedelta(hours=1) <= quake.first_at - query.event_time < timedelta(hours=2)
    assert set(query.candidates.values_list("post__text", flat=True)) == {QUAKE, ROADS, witness.text}


def test_a_second_click_leads_to_the_query_even_after_a_merge(quake, fragment, as_admin):
    first = make_query(as_admin, fragment).redirect_chain
    Query.objects.update(words="reworded by an admin")
    edit(as_admin, quake, other=fragment.pk)
    assert make_query(as_admin, quake).redirect_chain == make_query(as_admin, fragment).redirect_chain == first
    assert f'href="{first[0][0]}"' in as_admin.get(quake.get_absolute_url()).text

    Query.objects.update(deleted_at=NOON)
    assert make_query(as_admin, quake).redirect_chain != first and Query.objects.count() == 1


def test_a_site_without_feeds_gets_suggestions_when_posts_are_scored(newsroom, quake, as_admin, run_jobs):
    make_posts(RATES)
    run_jobs()
    assert suggested(as_admin) == ["earthquake Lima"]
    as_admin.post("/queries/suggested/", {"action": "accept", "chosen": Suggestion.objects.get().pk})
    assert make_query(as_admin, quake).redirect_chain[0][0] == Query.objects.get().get_absolute_url()


def test_a_site_with_feeds_gets_none(quake, as_admin):
    suggest_queries()
    Feed.objects.create(url="https://news.example/feed")
    suggest_queries()
    assert suggested(as_admin) == []


@pytest.mark.parametrize("action", ["hide", "false"])
def test_a_hidden_or_false_event_is_not_suggested(quake, as_admin, run_jobs, action):
    run_jobs()
    assert suggested(as_admin)
    edit(as_admin, quake, action=action)
    run_jobs()
    assert suggested(as_admin) == []


def test_a_dismissed_event_is_not_suggested_again_under_another_number(newsroom, quake, as_admin):
    suggest_queries()
    Suggestion.objects.update(state="dismissed")
    with stories.writing():
        holds.merge_events_if_allowed(newsroom.story(RATES).event_id, quake.pk)
    suggest_queries()
    assert Event.objects.count() == 1 and suggested(as_admin) == []


def test_an_erased_post_leaves_the_suggestions(quake, as_admin):
    suggest_queries()
    post = Suggestion.objects.get().post
    assert post.text in as_admin.get("/queries/suggested/").text
    store([Deletion("x", post.source_id)])
    assert not Suggestion.objects.exists()


def test_a_stray_story_does_not_set_the_start(newsroom, as_admin):
    times = [NOON - timedelta(hours=5), *(NOON + timedelta(seconds=10 * number) for number in range(20))]
    parts = [newsroom.story(unrelated(number), created_at=time) for number, time in enumerate(times)]
    make_query(as_admin, gather(*parts))
    assert Query.objects.get().event_time == NOON - timedelta(hours=1)


def test_a_query_outlasts_the_posts_of_its_event(quake, as_admin):
    make_query(as_admin, quake)
    expire(Progress(), days=1)
    assert list(Suggestion.objects.values_list("post", "query")) == [(None, Query.objects.get().pk)]
    assert "There is no event" in make_query(as_admin, quake).text
