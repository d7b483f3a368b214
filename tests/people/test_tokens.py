import re

import pytest
from django.contrib.auth.hashers import make_password
from django.core.management import call_command
from django.test import Client

from tests.factories import PASSWORD
from twitrank.core.errors import UserError
from twitrank.people.membership import issue_token
from twitrank.people.models import AccessToken, User

pytestmark = pytest.mark.django_db
NEW_PASSWORD = dict.fromkeys(("new_password1", "new_password2"), "quite another password")


def make_token(client):
    return re.search(r"\?token=([\w-]+)", client.post("/account/", {"label": "feed reader"}, follow=True).text)[1]


def works(token):
    return Client().get("/api/news", {"token": token}).status_code == 200


def test_a_token_opens_data_but_no_page_until_it_is_revoked(as_admin):
    token = make_token(as_admin)
    script = Client(headers={"Authorization": f"Bearer {token}"})
    assert script.get("/api/news").status_code == 200
    assert Client().get("/news/feed.atom", {"token": token}).status_code == 200
    assert script.get("/people/").status_code == script.get("/news/").status_code == 302

    as_admin.post(f"/account/tokens/{AccessToken.objects.get().pk}/revoke/")
    assert script.get("/api/news").status_code == 401


def test_a_token_is_shown_once_and_reloading_makes_no_other(as_reader):
    made = as_reader.post("/account/", {"label": "feed reader"})
    waiting = str(dict(as_reader.session))
    page = as_reader.get(made.url)
    token = re.search(r"\?token=([\w-]+)", page.text)[1]
    assert "no-store" in page["Cache-Control"] and token not in waiting + as_reader.get(made.url).text
    assert AccessToken.objects.count() == 1 and works(token)


def test_nobody_revokes_anothers_token_on_their_own_page(as_reader, as_editor):
    token = make_token(as_reader)
    assert as_editor.post(f"/account/tokens/{AccessToken.objects.get().pk}/revoke/").status_code == 404
    assert works(token)


def test_an_admin_sees_and_revokes_anybodys_token(as_admin, as_reader, as_editor):
    editors, readers = make_token(as_editor), make_token(as_reader)
    page = as_admin.get("/people/").text
    assert "Revoke feed reader of editor" in page and editors not in page
    revoke = re.search(r"/people/tokens/\d+/revoke/", page)[0]
    as_admin.post(revoke)
    assert not works(editors) and works(readers)
    assert "gone already" in as_admin.post(revoke, follow=True).text


@pytest.mark.parametrize("way", ["account page", "admin's link", "user link", "changepassword"])
def test_a_new_password_revokes_its_owners_tokens(as_admin, reader, as_reader, capsys, monkeypatch, way):
    token, anothers = make_token(as_reader), make_token(as_admin)
    if way == "account page":
        page = as_reader.post("/account/", NEW_PASSWORD | {"old_password": PASSWORD}, follow=True)
        assert "Your tokens no longer work" in page.text
    elif way == "admin's link":
        page = as_admin.post(f"/people/{reader.pk}/password/", follow=True)
        Client().post(re.search(r"/join/[\w-]+/", page.text)[0], NEW_PASSWORD)
    elif way == "user link":
        call_command("user", "link", "reader")
        Client().post(capsys.readouterr().out.strip(), NEW_PASSWORD)
    else:
        monkeypatch.setattr("getpass.getpass", lambda prompt: NEW_PASSWORD["new_password1"])
        call_command("changepassword", "reader")
    assert not works(token) and works(anothers)


def test_signing_in_keeps_tokens_even_if_it_upgrades_the_hash(reader, as_reader):
    token, weak = make_token(as_reader), make_password(PASSWORD, salt="short")
    User.objects.update(password=weak)
    Client().post("/login/", {"username": "reader", "password": PASSWORD})
    assert User.objects.get().password != weak and works(token)


@pytest.mark.parametrize("meanwhile", [{"password": "another hash"}, {"is_active": False}])
def test_a_request_that_a_reset_or_removal_overtook_gets_no_token(reader, meanwhile):
    User.objects.update(**meanwhile)
    with pytest.raises(UserError, match="signed out"):
        issue_token(AccessToken(user=reader, label="late"))
