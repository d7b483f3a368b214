import pytest

from judging.desk.models import Answer, Editor
from judging.desk.priorities import set_priorities
from judging.desk.query_admin import delete_query, set_closed
from judging.queries.candidates import add_candidates
from tests.desk.factories import answer, candidates, make_query, sync
from tests.factories import NOON, make_post

pytestmark = pytest.mark.django_db


def test_the_desk_opens_on_a_post_with_its_event_author_signals_and_criteria(as_editor):
    event = {"headline": "Town under water", "description": "Since dawn", "place": "Lowford", "criteria": "No appeals"}
    query = make_query(event_time=NOON, **event)
    posts = [make_post("Flooding by the <b>mill</b>", followers=1200, author="mill_watch") for _ in range(3)]
    add_candidates(query, [post.pk for post in posts])
    page = as_editor.get("/judge/", follow=True).text
    for shown in (
        *event.values(),
        "<mark>Flooding</mark>",
        "&lt;b&gt;mill",
        "mill_watch",
        "1.2k followers",
        "+ 2 copies",
    ):
        assert shown in page
    assert "after the start" in page and "Informative" in page and "<select" in page


@pytest.mark.parametrize("view", ["", "list/"])
def test_nothing_shows_of_the_models_score_or_of_other_editors(as_editor, view):
    query = make_query(posts=1, opinions=2)
    (candidate,) = candidates(query)
    answer("other_editor", candidate, 3, note="a private thought")
    set_priorities(query.pk, {candidate.pk: 0.87654})
    page = as_editor.get(f"/judge/{query.pk}/{view}").text + sync(as_editor, query, want=1).text
    assert "number 0" in page
    assert not [hidden for hidden in ("other_editor", "private thought", "87654", " selected") if hidden in page]


def test_the_plain_form_saves_changed_rows_once_and_leaves_the_others(as_editor):
    query = make_query(posts=4)
    graded, unsure, stale, blank = candidates(query)
    answer("editor", stale, 3)
    form = {
        "candidate": [one.pk for one in (graded, unsure, stale, blank)],
        f"answer-{graded.pk}": "0",
        f"note-{graded.pk}": "广告",
        f"answer-{unsure.pk}": "cant_tell",
        f"answer-{stale.pk}": "",
    }
    for _ in range(2):
        assert as_editor.post(f"/judge/{query.pk}/list/", form).status_code == 302
    said = Answer.objects.order_by("pk").values_list("candidate", "kind", "grade", "note")
    assert list(said)[1:] == [(graded.pk, "grade", 0, "广告"), (unsure.pk, "cant_tell", None, "")]
    assert stale.answers.get().stands


def test_the_lists_show_what_is_open_graded_and_passed_over(as_editor):
    query = make_query("still open", "was graded", "was skipped")
    _, graded, skipped = candidates(query)
    answer("editor", graded, 2)
    answer("editor", skipped, "skip")
    for show, text in [("", "still open"), ("graded", "was graded"), ("passed", "was skipped")]:
        cards = as_editor.get(f"/judge/{query.pk}/list/?show={show}").context["cards"]
        assert [card.candidate.post.text for card in cards] == [text]


def test_one_call_saves_and_deals_and_sends_only_the_new_cards(as_editor):
    query = make_query(posts=3)
    first, second = sync(as_editor, query, want=2).json()["next"]
    reply = sync(as_editor, query, (first, 2), want=2, holding=[second], progress=True).json()
    assert (len(reply["saved"]), reply["next"][0], list(reply["cards"])) == (1, second, [str(reply["next"][1])])
    assert (reply["progress"]["left"], reply["progress"]["posts"]) == (2, 3)


def test_a_query_is_finished_when_all_its_posts_are_graded(as_editor):
    query = make_query("Flood", "Flood")
    reply = sync(as_editor, query, (candidates(query)[0].pk, 1), want=1).json()
    assert (reply["next"], reply["progress"]["ending"]) == ([], "finished")
    assert "Nothing is waiting for you" in as_editor.get("/judge/").text


def test_one_bad_answer_does_not_hold_up_the_rest(as_editor):
    query, elsewhere = make_query(posts=1), make_query(posts=1)
    key = candidates(query)[0].pk
    reply = sync(as_editor, query, (key, 7), (candidates(elsewhere)[0].pk, 1), (key, 2)).json()
    assert (len(reply["saved"]), len(reply["refused"])) == (1, 2)
    assert Answer.objects.get().grade == 2


@pytest.mark.parametrize(
    "body", [b"{", b"[]", b"\xff", b'{"page": "a", "want": 9999}', b'{"page": "a", "holding": [1e30]}']
)
def test_a_malformed_call_gets_its_cause(as_editor, body):
    response = as_editor.post(f"/judge/{make_query().pk}/sync/", body, content_type="application/json")
    assert (response.status_code, response.json()["error"][:17]) == (400, "Nothing was saved")


@pytest.mark.parametrize(
    "change",
    [
        lambda query, admin: set_closed(query, True),
        lambda query, admin: delete_query(query),
        lambda query, admin: query.assigned.add(admin),
    ],
)
def test_an_answer_of_unknown_time_to_a_dealt_post_is_kept_whatever_an_admin_has_done_since(as_editor, admin, change):
    query = make_query(posts=2)
    (key,) = sync(as_editor, query, want=1).json()["next"]
    change(query, admin)
    assert sync(as_editor, query, (key, 3), want=1).json()["next"] == []
    assert Answer.objects.get().grade == 3


def test_a_query_assigned_to_others_can_be_neither_seen_nor_graded(as_editor, admin):
    query = make_query(posts=1)
    query.assigned.add(admin)
    assert as_editor.get(f"/judge/{query.pk}/").status_code == 403
    reply = sync(as_editor, query, (candidates(query)[0].pk, 3), want=1).json()
    assert (reply["saved"], reply["cards"], Answer.objects.count()) == ([], {}, 0)


def test_answers_are_not_saved_under_somebody_who_signed_in_later(as_editor, client):
    query = make_query(posts=1)
    said = (candidates(query)[0].pk, 3)
    assert sync(client, query, said).status_code == 401
    assert sync(as_editor, query, said, editor=Editor.named("earlier").pk).status_code == 409
    assert not Answer.objects.exists()


@pytest.mark.parametrize(
    "path",
    [
        "/judge/queries/",
        "/judge/{}/",
        "/judge/{}/list/",
        "/judge/{}/list/?show=graded",
        "/team/",
        "/team/review/",
        "/team/queries/",
        "/team/queries/{}/delete/",
    ],
)
def test_pages_ask_no_more_of_the_database_for_more_rows(as_admin, admin, count_queries, path):
    def grow(query, name):
        add_candidates(query, [make_post(f"{name} {number}", author=f"{name}{number}").pk for number in range(4)])
        query.assigned.add(admin)
        for candidate in candidates(query)[-2:]:
            answer("admin", candidate, 0)
            answer(name, candidate, 2)

    query = make_query()
    grow(query, "first")
    before = count_queries(as_admin, path.format(query.pk))
    grow(query, "second")
    grow(make_query(), "third")
    assert count_queries(as_admin, path.format(query.pk)) == before
