import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from tests.factories import PASSWORD, make_user
from twitrank.people.membership import first_admin_link, password_link
from twitrank.people.models import Invitation, Role, User

pytestmark = pytest.mark.django_db
NEW = "quite another password"


def invite(as_admin, role=Role.EDITOR):
    page = as_admin.post("/people/", {"role": role, "note": "night desk"}, follow=True)
    return re.search(r"/join/[\w-]+/", page.text)[0]


def join(link, name="newcomer"):
    return Client().post(link, {"username": name, "password1": NEW, "password2": NEW})


def sign_in(name, password):
    return Client().post("/login/", {"username": name, "password": password})


def test_the_first_admins_link_signs_in_once(client):
    link = first_admin_link()
    assert client.head(link).status_code == 405
    assert client.get(link).status_code == 302
    assert client.get("/people/").status_code == 200
    assert not User.objects.get().has_usable_password()
    assert Client().get(link).status_code == 410


def test_each_start_replaces_the_link_until_an_admin_has_a_password(client):
    old, new = first_admin_link(), first_admin_link()
    assert client.get(old).status_code == 410
    client.get(new)
    Client().get(first_admin_link())
    assert User.objects.count() == 1

    spare = first_admin_link()
    client.post("/account/", {"new_password1": NEW, "new_password2": NEW})
    assert Client().get(spare).status_code == 410
    assert first_admin_link() is None
    assert sign_in("admin", NEW).status_code == 302


def test_the_first_admin_never_takes_over_somebody_called_admin(client):
    reader = make_user("Admin", Role.READER)
    client.get(first_admin_link())
    assert client.get("/account/").context["user"] != reader


def test_an_invitation_admits_one_person_in_its_role(as_admin):
    link = invite(as_admin)
    assert Client().get(link).status_code == 200  # as a chat program's preview would
    assert join(link).url == "/judge/"
    assert User.objects.get(username="newcomer").role == Role.EDITOR
    assert join(link, "second").status_code == 410


def test_an_invitation_cannot_be_used_as_the_first_admins_link(as_admin):
    assert Client().get(invite(as_admin, Role.READER).replace("join", "welcome")).status_code == 410


def test_an_invitation_expires(as_admin):
    link = invite(as_admin)
    Invitation.objects.update(created_at=timezone.now() - Invitation.LIFETIME - timedelta(seconds=1))
    assert join(link).status_code == 410


def test_a_taken_name_in_any_case_leaves_the_invitation_open(as_admin):
    link = invite(as_admin)
    assert join(link, "ADMIN").status_code == 200
    assert join(link).status_code == 302


def test_a_withdrawn_invitation_is_dead(as_admin):
    link = invite(as_admin)
    as_admin.post(f"/people/invitations/{Invitation.objects.get().pk}/withdraw/")
    assert join(link).status_code == 410


def test_names_ignore_letter_case(editor):
    assert sign_in("EDITOR", PASSWORD).status_code == 302


def test_guessing_is_stopped_and_a_password_link_lets_the_owner_back_in(editor):
    for name in ("editor", "Editor", "EDITOR", " editor", "ｅditor"):
        sign_in(name, "a wrong guess")
    assert sign_in("editor", PASSWORD).status_code == 429

    Client().post(password_link(editor), {"new_password1": NEW, "new_password2": NEW})
    assert sign_in("editor", NEW).status_code == 302


def test_guessing_at_one_name_locks_nobody_else_out(editor, reader):
    for _ in range(6):
        sign_in("editor", "a wrong guess")
    assert sign_in("reader", PASSWORD).status_code == 302


def test_the_first_admins_link_dies_once_an_admin_is_added_another_way(client):
    link = first_admin_link()
    make_user("chief", Role.ADMIN)
    assert client.get(link).status_code == 410 and User.objects.count() == 1


def while_hashing(monkeypatch, happen):
    set_password = User.set_password

    def slowly(user, password):
        monkeypatch.undo()
        happen()
        set_password(user, password)

    monkeypatch.setattr(User, "set_password", slowly)


@pytest.mark.parametrize("by_link", [False, True])
def test_setting_a_password_does_not_undo_a_demotion_made_meanwhile(admin, as_admin, monkeypatch, by_link):
    address = password_link(admin) if by_link else "/account/"
    while_hashing(monkeypatch, lambda: User.objects.update(role=Role.READER))
    as_admin.post(address, {"old_password": PASSWORD, "new_password1": NEW, "new_password2": NEW})
    admin.refresh_from_db()
    assert admin.check_password(NEW) and admin.role == Role.READER


def test_a_name_taken_at_the_same_moment_leaves_the_invitation_open(as_admin, monkeypatch):
    link = invite(as_admin)
    while_hashing(monkeypatch, lambda: User.objects.create(username="newcomer"))
    assert "has this name already" in join(link).text
    assert join(link, "latecomer").status_code == 302


def test_names_that_differ_in_the_case_of_an_accented_letter_clash(as_admin):
    make_user("rédaction", Role.EDITOR)
    assert "has this name already" in join(invite(as_admin), "RÉDACTION").text


def test_an_invitation_works_only_while_its_maker_is_an_admin(as_admin):
    link = invite(as_admin, Role.ADMIN)
    User.objects.update(role=Role.EDITOR)
    assert join(link).status_code == 410


def test_a_password_link_does_not_come_back_with_a_removed_person(as_admin, editor):
    link = password_link(editor)
    as_admin.post(f"/people/{editor.pk}/", {"remove": ""})
    as_admin.post(f"/people/{editor.pk}/", {"role": Role.EDITOR, "bring_back": ""})
    assert Client().get(link).status_code == 410
