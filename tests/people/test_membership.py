import io
import re

import pytest
from django.core.management import call_command
from django.test import Client

from tests.factories import PASSWORD, make_user, signed_in
from twitrank.errors import UserError
from twitrank.people.models import AccessToken, Invitation, Role, User

pytestmark = pytest.mark.django_db


def make_token(client):
    return re.search(r"\?token=([\w-]+)", client.post("/account/", {"label": "feed reader"}).text)[1]


def test_a_removed_person_is_signed_out_and_can_be_brought_back(as_admin, editor, as_editor):
    as_admin.post(f"/people/{editor.pk}/", {"remove": ""})
    assert as_editor.get("/account/").status_code == 302
    as_admin.post(f"/people/{editor.pk}/", {"role": Role.READER})
    editor.refresh_from_db()
    assert (editor.is_active, editor.role) == (True, Role.READER)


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


def test_a_token_opens_data_but_no_page_until_it_is_revoked(as_admin):
    token = make_token(as_admin)
    script = Client(headers={"Authorization": f"Bearer {token}"})
    assert script.get("/api/news").status_code == 200
    assert Client().get("/news/feed.atom", {"token": token}).status_code == 200
    assert script.get("/people/").status_code == script.get("/news/").status_code == 302
    assert token not in as_admin.get("/account/").text

    as_admin.post(f"/account/tokens/{AccessToken.objects.get().pk}/revoke/")
    assert script.get("/api/news").status_code == 401


def test_nobody_revokes_anothers_token(as_reader, as_editor):
    make_token(as_reader)
    assert as_editor.post(f"/account/tokens/{AccessToken.objects.get().pk}/revoke/").status_code == 404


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
        as_admin.post(f"/people/{make_user(f'editor_{number}').pk}/password/")
    assert count_queries(as_admin, "/people/") == few
