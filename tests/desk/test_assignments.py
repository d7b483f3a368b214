import pytest

from judging.desk.query_admin import change_rules
from judging.queries.models import Query
from tests.desk.factories import candidates, make_query, sync
from tests.factories import make_user
from twitrank.people.models import Role, User

pytestmark = pytest.mark.django_db


@pytest.fixture
def colleague():
    return make_user("colleague")


@pytest.fixture
def query(colleague):
    query = make_query(posts=1, opinions=3, second_opinion_percent=20)
    query.assigned.add(colleague)
    return query


def rules():
    query = Query.objects.get()
    return query.opinions, query.second_opinion_percent, [user.username for user in query.assigned.all()]


def apply(as_admin, query, **changes):
    """Send the Assignments form as it is shown, with these changes."""
    form = as_admin.get("/team/queries/").context["form"]
    shown = {field.name: field.value() for field in form if field.value() is not None}
    return as_admin.post("/team/queries/", shown | {"queries": [query.pk]} | changes)


def test_each_rule_is_set_without_touching_the_others(as_admin, editor, query):
    apply(as_admin, query, opinions=2)
    assert rules() == (2, 20, ["colleague"])
    apply(as_admin, query, assigned=[editor.pk])
    assert rules() == (2, 20, ["editor"])
    apply(as_admin, query, second_opinion_percent=0)
    assert rules() == (2, 0, ["editor"])
    apply(as_admin, query, everyone="on")
    assert rules() == (2, 0, [])


def test_a_form_that_says_nothing_or_contradicts_itself_changes_nothing(as_admin, editor, query):
    assert "Fill in the rules" in apply(as_admin, query).text
    assert "not both" in apply(as_admin, query, assigned=[editor.pk], everyone="on").text
    assert rules() == (3, 20, ["colleague"])


def test_an_old_rules_page_saves_only_what_was_changed_on_it(as_admin, editor, query):
    address = f"/team/queries/{query.pk}/"
    page = as_admin.get(address)
    shown = {field.name: field.value() for field in page.context["form"]}
    hidden = {f"initial-{name}": value for name, value in shown.items() if f'name="initial-{name}"' in page.text}
    change_rules([query], opinions=2, assigned=[editor])
    as_admin.post(address, shown | hidden | {"second_opinion_percent": 50})
    assert rules() == (2, 50, ["editor"])


@pytest.mark.parametrize("change", [{"is_active": False}, {"role": Role.READER}])
def test_a_query_whose_only_assignee_has_left_is_open_to_every_editor(as_admin, as_editor, colleague, query, change):
    assert as_editor.get(f"/judge/{query.pk}/").status_code == 403
    User.objects.filter(pk=colleague.pk).update(**change)
    assert as_editor.get("/judge/").url == f"/judge/{query.pk}/"
    assert sync(as_editor, query, (candidates(query)[0].pk, 2)).json()["saved"]
    page = as_admin.get("/team/queries/").text
    assert "<td>everyone</td>" in page and "colleague" not in page


def test_a_query_stays_with_its_other_assignee(as_editor, admin, colleague, query):
    query.assigned.add(admin)
    User.objects.filter(pk=colleague.pk).update(is_active=False)
    assert as_editor.get(f"/judge/{query.pk}/").status_code == 403
    assert as_editor.get("/judge/").status_code == 200
