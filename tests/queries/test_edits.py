from datetime import UTC, datetime, timedelta

import pytest

from judging.desk.answers import SubmittedAnswer, save_answer
from judging.desk.models import Editor
from judging.queries.candidates import add_candidates
from judging.queries.edits import create_query
from judging.queries.models import Query, Suggestion
from judging.sources.models import Fetch
from judging.sources.storage import add_to_fetch
from tests.factories import NOON, make_post, make_posts
from tests.queries.test_draws import distinct, texts_of

pytestmark = pytest.mark.django_db


def edit(client, query, **changes):
    form = client.get(f"/queries/{query.pk}/edit/").context["form"]
    fields = {field.name: "" if field.value() is None else field.value() for field in form}
    assert client.post(f"/queries/{query.pk}/edit/", fields | changes).status_code == 302
    query.refresh_from_db()


def keys_of(query):
    return set(query.candidates.values_list("post", flat=True))


def fetch(query, posts, **fields):
    made = Fetch.objects.create(query=query, platform="bluesky", words=query.words, **{"kind": "once"} | fields)
    add_to_fetch(made, [post.pk for post in posts])
    return made


@pytest.mark.parametrize(
    "changes",
    [{"words": "dam burst"}, {"candidate_limit": 3}, {"candidate_limit": 12}, {"window_days": 1}, {"window_days": 30}],
)
def test_an_edit_leaves_what_a_new_query_would_have_and_what_is_graded(as_admin, changes):
    make_posts(*distinct("dam burst", 10))
    for days in (0, 3, 20):
        make_posts(*distinct(f"harbour fire day{days}", 6), created_at=NOON + timedelta(days=days))
    query = create_query("harbour fire", event_time=NOON, candidate_limit=8)
    fetch(query, make_posts(*distinct("harbour fire fetched", 5), "the harbour alone"))
    graded = query.candidates.latest("post")
    save_answer(Editor.named("editor_a"), query, SubmittedAnswer(candidate=graded.pk, grade=2))
    rows = dict(query.candidates.values_list("post", "pk"))

    edit(as_admin, query, **changes)
    new = create_query(**{"words": "harbour fire", "event_time": NOON, "candidate_limit": 8} | changes)
    assert keys_of(query) == keys_of(new) | {graded.post_id}
    assert all(rows.get(key, pk) == pk for key, pk in query.candidates.values_list("post", "pk"))


def test_a_copy_in_the_new_window_leads_when_its_original_is_outside(as_admin):
    make_post("harbour fire", created_at=NOON)
    copy = make_post("harbour fire", created_at=NOON + timedelta(days=2))
    query = create_query("harbour fire")
    edit(as_admin, query, event_time=NOON + timedelta(days=1))
    assert list(query.candidates.values_list("post", "leads", "copies")) == [(copy.pk, True, 0)]


def test_an_edit_keeps_the_posts_that_an_import_listed(as_admin):
    query = create_query("harbour fire")
    add_candidates(query, [make_post("from a pooled run").pk], "XLNet")
    edit(as_admin, query, words="dam burst")
    assert texts_of(query) == {"from a pooled run"}


def test_fetches_are_counted_again_and_a_late_page_adds_nothing(as_admin):
    query = create_query("harbour fire")
    fetch(query, make_posts("harbour fire one"))
    following = fetch(query, make_posts("harbour fire two"), kind="poll", due_at=NOON)
    edit(as_admin, query, words="dam burst")
    add_to_fetch(following, [make_post("harbour fire three").pk])
    assert list(query.fetches.values_list("kind", "candidates")) == [("poll", 0)] and not keys_of(query)


@pytest.mark.parametrize(
    ("place", "changes", "expected"),
    [
        ("Peru", {"words": "Kenya floods"}, "Kenya"),
        ("Peru", {"words": "dam burst"}, ""),
        ("Peru", {"words": "Kenya floods", "place": "Lowen Falls"}, "Lowen Falls"),
        ("Lowen Falls", {"words": "Kenya floods"}, "Lowen Falls"),
        ("Lowen Falls", {"place": ""}, "Peru"),
    ],
)
def test_a_place_that_came_from_the_words_follows_them(as_admin, place, changes, expected):
    query = create_query("Peru quake", place=place)
    edit(as_admin, query, **changes)
    assert query.place == expected


@pytest.mark.parametrize(("words", "headline"), [("harbour blaze", "Fire at the harbour"), ("dam burst", "")])
def test_a_headline_goes_with_the_last_of_its_words(as_admin, words, headline):
    query = create_query("harbour fire", headline="Fire at the harbour")
    edit(as_admin, query, words=words)
    assert query.headline == headline


@pytest.mark.parametrize(
    ("rest", "place", "day"),
    [
        ("November 13, 2015", "", 13),
        ("13 Nov 2015 21:20", "", 13),
        ("2015年11月13日", "", 13),
        ("November 13, 2015 | Lowen Falls", "Lowen Falls", 13),
        ("10 Downing Street", "10 Downing Street", None),
        ("10 Downing Street | 2015-11-13", "10 Downing Street", 13),
        ("5th Avenue", "5th Avenue", None),
        ("March", "March", None),
    ],
)
def test_a_pasted_cell_is_a_start_or_a_place_by_what_it_says(as_admin, rest, place, day):
    as_admin.post("/queries/paste/", {"lines": f"harbour fire | {rest}"})
    query = Query.objects.get()
    assert query.place == place
    assert (query.event_time and query.event_time.date()) == (day and datetime(2015, 11, day, tzinfo=UTC).date())


@pytest.mark.parametrize(
    "cell", ["November 13", "13th of November", "01/02/2015", "2015-13-45", "yesterday", "11月13日"]
)
def test_a_pasted_start_that_cannot_be_read_is_not_taken_for_a_place(as_admin, cell):
    assert "The start cannot be read" in as_admin.post("/queries/paste/", {"lines": f"harbour fire | {cell}"}).text
    assert not Query.objects.exists()


def test_accepting_a_suggestion_whose_query_exists_says_so(as_admin):
    create_query("harbour fire")
    known, new = (Suggestion.objects.create(words=words) for words in ("Harbour fire", "dam burst"))

    def accept(*chosen):
        form = {"action": "accept", "chosen": [each.pk for each in chosen]}
        return [str(each) for each in as_admin.post("/queries/suggested/", form, follow=True).context["messages"]]

    assert accept(known) == ["Nothing was added. Already there: 1."]
    assert accept(known, new) == ["Added 1 query. Its posts are being drawn. Already there: 1."]


def test_the_page_is_told_to_renew_itself_when_a_fetch_has_added_posts(as_admin):
    query = create_query("harbour fire")
    fetch(query, make_posts("harbour fire one"), due_at=NOON)
    address = f"/sources/queries/{query.pk}/"
    assert ["HX-Trigger" in as_admin.get(address, {"known": known}) for known in (0, 1)] == [True, False]
