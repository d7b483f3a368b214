"""A restore is stood in for by its last act: the new token, from another connection."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.db import connection, transaction

from twitrank.core.caching import Cache
from twitrank.core.failures import SiteRestored
from twitrank.core.models import LastRestore
from twitrank.core.restore_fence import restore_fence
from twitrank.core.sql import update_rows
from twitrank.people.models import AccessToken, Role, User

pytestmark = pytest.mark.django_db(transaction=True)


def restore():
    def replace_token():
        LastRestore.objects.all().delete()
        LastRestore.objects.create()
        connection.close()

    with ThreadPoolExecutor() as elsewhere:
        elsewhere.submit(replace_token).result()


@transaction.atomic
def promote_and_swallow_the_error(user):
    with suppress(SiteRestored):
        update_rows(User, ("role",), [(Role.ADMIN, user.pk)])


WRITES = {
    "insert": lambda user: AccessToken.objects.create(user=user),
    "update": lambda user: User.objects.update(role=Role.ADMIN),
    "delete": lambda user: user.delete(),
    "many": lambda user: update_rows(User, ("role",), [(Role.ADMIN, user.pk)]),
}


def test_writes_go_through_until_a_restore(reader):
    restore()
    with restore_fence():
        token = AccessToken.objects.create(user=reader)
        assert User.objects.update(role=Role.ADMIN) == 1
    assert AccessToken.objects.get().pk == token.pk


@pytest.mark.parametrize("kind", WRITES)
def test_no_write_goes_through_after_a_restore(reader, kind):
    with pytest.raises(SiteRestored), restore_fence():
        restore()
        WRITES[kind](reader)
    assert User.objects.get().role == Role.READER and not AccessToken.objects.exists()


def test_swallowing_the_refusal_commits_nothing(reader):
    with restore_fence():
        restore()
        promote_and_swallow_the_error(reader)
    assert User.objects.get().role == Role.READER


def test_a_row_that_is_missing_is_put_down_to_a_restore_only_if_there_was_one():
    with pytest.raises(User.DoesNotExist), restore_fence():
        User.objects.get()
    with pytest.raises(SiteRestored), restore_fence():
        restore()
        User.objects.get()


def test_a_request_that_a_restore_overtakes_saves_nothing_and_says_so(as_reader, monkeypatch):
    monkeypatch.setattr("twitrank.people.forms.TokenForm.clean", lambda form: restore())
    response = as_reader.post("/account/", {"label": "script"})
    assert response.status_code == 503 and "restored from a backup" in response.text
    assert not AccessToken.objects.exists()


def test_the_first_request_after_a_restore_empties_the_caches(as_reader):
    cache = Cache()
    as_reader.get("/account/")
    cache.get("rows", lambda: "before")
    as_reader.get("/account/")
    assert cache.get("rows", lambda: "after") == "before"
    restore()
    as_reader.get("/account/")
    assert cache.get("rows", lambda: "after") == "after"
