import io
import re

import pytest
from django.core.management import call_command

from tests.factories import PASSWORD, make_user, signed_in
from twitrank.core.errors import UserError
from twitrank.people.models import Invitation, Role, User

pytestmark = pytest.mark.django_db


def form_on_people_page(as_admin, person):
    """The fields that the page would send for this person."""
    row = as_admin.get("/people/").text.partition(f'action="/people/{person.pk}/"')[2]
    return {"shown": re.search(r'name="shown" value="([^"]+)"', row)[1]}


def test_a_removed_person_is_signed_out_and_can_be_brought_back(as_admin, editor, as_editor):
    as_admin.post(f"/people/{editor.pk}/", form_on_people_page(as_admin, editor) | {"remove": ""})
    assert as_editor.get("/account/").status_code == 302
    back = form_on_people_page(as_admin, editor) | {"role": Role.READER, "bring_back": ""}
    as_admin.post(f"/people/{editor.pk}/", back)
    editor.refresh_from_db()
    assert (editor.is_active, editor.role) == (True, Role.READER)


@pytest.mark.parametrize("by_command", [False, True])
def test_a_session_does_not_come_back_with_its_owner(as_admin, editor, as_editor, as_reader, by_command):
    as_admin.post(f"/people/{editor.pk}/", {"remove": ""})
    begun_during_the_removal = signed_in(editor)
    if by_command:
        call_command("user", "role", "editor", "editor")
    else:
        as_admin.post(f"/people/{editor.pk}/", {"role": Role.EDITOR, "bring_back": ""})
    assert as_editor.get("/account/").status_code == begun_during_the_removal.get("/account/").status_code == 302
    assert signed_in(editor).get("/account/").status_code == as_reader.get("/account/").status_code == 200


def test_saving_a_role_brings_nobody_back(as_admin, editor):
    as_admin.post(f"/people/{editor.pk}/", {"remove": ""})
    assert "has been removed" in as_admin.post(f"/people/{editor.pk}/", {"role": Role.ADMIN}, follow=True).text
    editor.refresh_from_db()
    assert (editor.is_active, editor.role) == (False, Role.EDITOR)


@pytest.mark.parametrize("meanwhile", [{"is_active": False}, {"role": Role.READER}, {"username": "somebody_else"}])
@pytest.mark.parametrize(("path", "wish"), [("", {"role": Role.ADMIN}), ("", {"remove": ""}), ("password/", {})])
def test_a_stale_page_changes_nothing(as_admin, editor, meanwhile, path, wish):
    stale = form_on_people_page(as_admin, editor)
    User.objects.filter(pk=editor.pk).update(**meanwhile)
    before = list(User.objects.order_by("pk").values())
    assert "out of date" in as_admin.post(f"/people/{editor.pk}/{path}", stale | wish, follow=True).text
    assert list(User.objects.order_by("pk").values()) == before and not Invitation.objects.exists()


@pytest.mark.parametrize("for_a_password", [False, True])
def test_a_link_is_shown_once_and_reloading_makes_no_other(as_admin, editor, for_a_password):
    made = as_admin.post(f"/people/{editor.pk}/password/" if for_a_password else "/people/", {"role": Role.READER})
    waiting = str(dict(as_admin.session))
    page = as_admin.get(made.url)
    token = re.search(r"/join/([\w-]+)/", page.text)[1]
    assert "no-store" in page["Cache-Control"] and token not in waiting + as_admin.get(made.url).text
    assert Invitation.objects.get().digest == Invitation.digest_of(token)


def test_withdrawing_a_link_that_was_used_says_so(as_admin):
    as_admin.post("/people/", {"role": Role.READER})
    invitation = Invitation.objects.get()
    invitation.use_up()
    assert "gone already" in as_admin.post(f"/people/invitations/{invitation.pk}/withdraw/", follow=True).text


@pytest.mark.parametrize("change", [{"remove": ""}, {"role": Role.EDITOR}])
def test_the_only_admin_stays(as_admin, admin, change):
    assert "only admin" in as_admin.post(f"/people/{admin.pk}/", change, follow=True).text
    assert User.objects.filter(role=Role.ADMIN, is_active=True).exists()


def test_an_admins_invitations_go_with_their_role(as_admin):
    leaver = make_user("leaver", Role.ADMIN)
    signed_in(leaver).post("/people/", {"role": Role.ADMIN})
    assert Invitation.objects.exists()
    as_admin.post(f"/people/{leaver.pk}/", {"role": Role.READER})
    assert not Invitation.objects.exists()


def test_the_command_reads_the_password_from_a_pipe(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{PASSWORD}\r\n"))
    call_command("user", "add", "night_desk", "--role", "editor")
    user = User.objects.get()
    assert user.role == Role.EDITOR and user.check_password(PASSWORD)


@pytest.mark.parametrize(("password", "cause"), [("", "No password"), ("short", "too short")])
def test_the_command_refuses_a_weak_password(monkeypatch, password, cause):
    monkeypatch.setattr("sys.stdin", io.StringIO(password))
    with pytest.raises(UserError, match=cause):
        call_command("user", "add", "night_desk")


def test_the_roster_costs_the_same_for_any_number_of_people(as_admin, count_queries):
    few = count_queries(as_admin, "/people/")
    for number in range(5):
        person = make_user(f"editor_{number}")
        as_admin.post(f"/people/{person.pk}/password/")
        signed_in(person).post("/account/", {"label": "script"})
    assert count_queries(as_admin, "/people/") == few
