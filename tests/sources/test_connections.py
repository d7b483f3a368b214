import logging
import runpy
from decimal import Decimal

import pytest
from django.core import serializers

from judging.sources import connections
from judging.sources.budget import MonthlyBudget
from judging.sources.models import Connection, PlatformKey
from tests.factories import signed_in
from tests.fake_platforms.bluesky import HANDLE, PASSWORD
from tests.fake_platforms.mastodon import TOKEN as MASTODON_TOKEN
from tests.fake_platforms.mastodon import FakeMastodon
from tests.fake_platforms.x import TOKEN
from twitrank.core.errors import UserError
from twitrank.jobs.models import Job
from twitrank.platforms.errors import NeedsAdmin
from twitrank.settings import platforms as platform_settings


def post(client, path, **fields):
    return client.post(f"/sources/{path}/", fields, follow=True).content.decode()


def connect(client, platform, **fields):
    return post(client, f"{platform}/connect", **{f"{platform}-{name}": value for name, value in fields.items()})


def test_looking_at_the_pages_contacts_nothing(as_admin, x, bluesky, mastodon, run_jobs):
    for path in ("/sources/", "/sources/accounts/"):
        assert as_admin.get(path).status_code == 200
    run_jobs()
    assert x.requests == bluesky.requests == mastodon.requests == []


def test_only_admins_connect(as_editor, x):
    assert as_editor.get("/sources/").status_code == 403
    assert as_editor.post("/sources/x/test/").status_code == 403
    assert not x.requests


def test_the_page_states_the_terms_and_prices_of_x(as_admin):
    page = as_admin.get("/sources/").content.decode()
    assert all(fact in page for fact in ("prohibit training", "post ids only", "$0.005 a post"))


def test_keys_are_tested_on_saving_and_stored_nowhere_in_the_clear(as_admin, x, bluesky, mastodon, caplog):
    with caplog.at_level(logging.DEBUG):
        pages = [
            connect(as_admin, "x", bearer_token=f" {TOKEN}\n"),
            connect(as_admin, "bluesky", handle=f"@{HANDLE}", app_password=PASSWORD),
            connect(as_admin, "mastodon", access_token=MASTODON_TOKEN),
        ]
    assert all("accepted the" in page for page in pages)
    rows = serializers.serialize("json", [*PlatformKey.objects.all(), *Connection.objects.all(), *Job.objects.all()])
    for secret in (TOKEN, PASSWORD, MASTODON_TOKEN, bluesky.access, bluesky.refresh):
        assert secret not in "".join(pages) + caplog.text + rows


def test_keys_under_another_secret_key_are_named_and_can_be_entered_again(admin, settings, x, bluesky, mastodon):
    keys = {
        "x": {"bearer_token": TOKEN},
        "bluesky": {"handle": HANDLE, "app_password": PASSWORD},
        "mastodon": {"access_token": MASTODON_TOKEN},
    }
    for platform, fields in keys.items():
        connect(signed_in(admin), platform, **fields)
    settings.SECRET_KEY = "another secret key"
    as_admin = signed_in(admin)

    page = as_admin.get("/sources/").text
    assert page.count("saved under another secret key") == 3 and "Working" not in page
    for platform, fields in keys.items():
        with pytest.raises(NeedsAdmin, match="another secret key"), connections.connected(platform):
            pass
        assert "cannot be read" in post(as_admin, f"{platform}/test")
        assert "accepted the" in connect(as_admin, platform, **fields)
    assert "another secret key" not in as_admin.get("/sources/").text


def test_a_refused_form_names_the_cause_keeps_the_old_key_and_does_not_echo_the_new(as_admin, x):
    page = connect(as_admin, "x", bearer_token="Bearer not-to-be-shown")
    assert "no spaces" in page
    assert "not-to-be-shown" not in page
    assert "accepted the key" in post(as_admin, "x/test")


def test_a_wrong_key_replaces_no_working_one_and_a_forgotten_one_says_so(as_admin, x):
    assert "did not accept the key" in connect(as_admin, "x", bearer_token="wrong")
    assert "accepted the key" in post(as_admin, "x/test")
    post(as_admin, "x/connect", forget="")
    assert not PlatformKey.objects.exists()
    assert "X needs a key" in post(as_admin, "x/test")


def test_a_new_server_never_gets_the_old_token(as_admin, mastodon):
    connect(as_admin, "mastodon", access_token=MASTODON_TOKEN)
    with FakeMastodon().running() as other:
        assert "needs a token" in connect(as_admin, "mastodon", server=f"{other.url}/@someone")
        assert {request.authorization for request in other.requests} == {""}


def test_a_server_from_a_restored_backup_never_gets_this_sites_token(as_admin, mastodon):
    connect(as_admin, "mastodon", access_token=MASTODON_TOKEN)
    with FakeMastodon().running() as other:
        Connection.change("mastodon", server=other.url)
        assert connections.check_connection("mastodon").works
    assert not other.requests


def test_keys_from_the_environment_rule_and_go_only_to_its_server(as_admin, settings, mastodon):
    with FakeMastodon().running() as other:
        connections.save_keys("mastodon", {}, other.url)
        settings.PLATFORM_KEYS = {"mastodon": {"access_token": MASTODON_TOKEN}}
        assert "Change them there" in connect(as_admin, "mastodon", server=other.url)
        page = post(as_admin, "mastodon/test")
    assert "accepted the token" in page
    assert MASTODON_TOKEN not in page
    assert not other.requests


def test_a_server_must_be_public_and_use_https(as_admin, settings, mastodon):
    settings.ALLOW_PRIVATE_ADDRESSES = False
    assert "https address" in connect(as_admin, "mastodon", server=mastodon.url)
    assert "private network" in connect(as_admin, "mastodon", server=mastodon.url.replace("http", "https"))
    assert not mastodon.requests


def test_the_test_of_bluesky_covers_its_stream(as_admin, bluesky):
    assert "stream answers too" in post(as_admin, "bluesky/test")
    bluesky.stream.down = True
    assert "status 503" in post(as_admin, "bluesky/test")


def test_an_empty_address_switches_a_platform_off(as_admin):
    assert "switched off" in post(as_admin, "bluesky/test")


def test_the_bluesky_session_outlives_a_job_but_not_a_change_of_keys(settings, bluesky):
    settings.PLATFORM_KEYS = {"bluesky": {"handle": HANDLE, "app_password": PASSWORD}}
    assert connections.check_connection("bluesky").works
    assert connections.check_connection("bluesky").works
    assert len(bluesky.asked("createSession")) == 1
    settings.PLATFORM_KEYS = {"bluesky": {"handle": HANDLE, "app_password": "revoked"}}
    assert not connections.check_connection("bluesky").works


@pytest.mark.parametrize(("typed", "limit"), [("12.50", "12.50"), ("0", "0"), ("-1", "3"), ("lots", "3")])
def test_the_budget_on_the_page_replaces_that_of_the_environment(as_admin, settings, typed, limit):
    settings.X_MONTHLY_BUDGET = Decimal(3)
    post(as_admin, "x/budget", monthly_budget=typed)
    assert MonthlyBudget("x").limit() == Decimal(limit)


@pytest.mark.parametrize("value", ["$20", "-5", "Infinity"])
def test_a_budget_in_the_environment_that_is_no_amount_is_refused_by_name(monkeypatch, value):
    monkeypatch.setenv("TWITRANK_X_MONTHLY_BUDGET", value)
    with pytest.raises(UserError, match="TWITRANK_X_MONTHLY_BUDGET must be a number"):
        runpy.run_path(platform_settings.__file__)


def test_a_free_platform_takes_no_budget(as_admin):
    assert as_admin.post("/sources/mastodon/budget/", {"monthly_budget": "5"}).status_code == 404


def test_addresses_prices_and_keys_are_read_from_the_environment_by_their_documented_names(monkeypatch):
    given = {"MASTODON_URL": "https://social.example/", "X_POST_PRICE": "0.02", "BLUESKY_APP_PASSWORD": "abc"}
    for name, value in given.items():
        monkeypatch.setenv(f"TWITRANK_{name}", value)
    read = runpy.run_path(platform_settings.__file__)
    assert (read["MASTODON_URL"], read["BLUESKY_LOGIN_URL"]) == ("https://social.example", "https://bsky.social")
    assert (read["X_POST_PRICE"], read["X_USER_PRICE"]) == (Decimal("0.02"), Decimal("0.010"))
    assert read["PLATFORM_KEYS"] == {"bluesky": {"app_password": "abc"}, "mastodon": {}, "x": {}}
