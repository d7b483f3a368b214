import re

import pytest

from judging.desk.final_grades import final_grades, open_disagreements
from judging.desk.models import Answer
from tests.desk.factories import answer, candidates, make_query, reuse_keys

pytestmark = pytest.mark.django_db


@pytest.fixture
def disputed():
    (candidate,) = candidates(make_query(posts=1, opinions=3))
    answer("editor_a", candidate, 1)
    answer("editor_b", candidate, 3)
    return candidate


def shown_form(client, show="open"):
    page = client.get(f"/team/review/?show={show}").text
    return dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page))


def decide(client, form, choice):
    return client.post("/team/review/", form | {"answer": choice}, follow=True).text


def test_an_old_page_does_not_overwrite_a_newer_decision(as_admin, disputed):
    old = shown_form(as_admin)
    answer("other_admin", disputed, 2, decides=True)
    assert "Not saved: other_admin has decided “2”" in decide(as_admin, old, "0")
    assert final_grades() == {disputed.pk: 2}
    decide(as_admin, shown_form(as_admin, "decided"), "0")
    assert final_grades() == {disputed.pk: 0}


def test_a_decision_sent_twice_is_saved_once(as_admin, disputed):
    form = shown_form(as_admin)
    assert all("is graded 2" in decide(as_admin, form, "2") for _ in range(2))
    assert Answer.objects.filter(decides=True).count() == 1


def test_a_withdrawn_decision_leaves_the_post_as_it_was_and_open_to_another(as_admin, disputed):
    decide(as_admin, shown_form(as_admin), "3")
    old = shown_form(as_admin, "decided")
    decide(as_admin, old, "clear")
    disputed.refresh_from_db()
    assert (disputed.grade, disputed.needed, open_disagreements()) == (1, 1, 1)
    assert "Decided: 0" in " ".join(as_admin.get("/team/review/?show=decided").text.split())
    assert "has withdrawn the decision" in decide(as_admin, old, "0")
    decide(as_admin, shown_form(as_admin), "2")
    assert final_grades() == {disputed.pk: 2}


def test_a_closed_query_can_still_be_reviewed(as_admin, disputed):
    as_admin.post(f"/team/queries/{disputed.query_id}/close/")
    decide(as_admin, shown_form(as_admin), "2")
    assert final_grades() == {disputed.pk: 2}


def test_a_decision_does_not_land_on_a_post_that_has_taken_its_key(as_admin, disputed):
    form = shown_form(as_admin)
    reuse_keys(disputed.query)
    assert "Not saved: The post has been removed" in decide(as_admin, form, "2")
    assert final_grades() == {}
