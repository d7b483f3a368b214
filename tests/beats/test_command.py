from io import StringIO

import pytest
from django.core.management import call_command

from ranking.beats.models import Beat
from ranking.inbox.models import Destination
from tests.beats.test_alerts import BLAST
from tests.inbox.servers import running_webhook
from twitrank.core.errors import UserError


def beat(*arguments):
    out = StringIO()
    call_command("beat", *arguments, stdout=out, stderr=out)
    return out.getvalue()


def test_an_added_beat_alerts_its_webhook_and_never_shows_the_address(desk, settings):
    settings.ALLOW_PRIVATE_ADDRESSES = True
    desk.beat.delete()
    with running_webhook() as webhook:
        said = beat("add", "Gulf", "--place", "Houston, TX", "--words", "explosion", "--notify", webhook.url)
        desk.post(BLAST)
        [message] = webhook.messages
    assert BLAST in message
    assert "Words: explosion. Places: Houston, Texas, United States." in said
    assert "s3cret" not in said + beat("list")


def test_beats_are_listed_and_removed_but_not_private_ones(db, reader):
    Beat.objects.create(name="Private", owner=reader)
    assert "Karsholm is not in the list of places" in beat("add", "Harbour", "--place", "Karsholm", "--place", "湖北")
    number = Beat.objects.get(name="Harbour", shared=True, owner=None).pk
    assert beat("list") == f"{number}\tHarbour\tPlaces: Karsholm; Hubei, China.\t\n"
    with pytest.raises(UserError, match="No shared beat is called 'Private'"):
        beat("remove", "Private")
    beat("remove", "harbour")
    assert beat("list") == ""


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["floods"], "already a beat called “floods”"),
        ([" "], "Name: This field is required"),
        (["x" * 81], "at most 80 characters"),
        (["Signs", "--words", "!!!"], "“!!!” has no word to look for"),
        (["Signs", "--place", "???"], "names no place"),
        (["Many", "--words", ",".join(f"w{n}" for n in range(201))], "200 words at most"),
        (["Hook", "--notify", "ftp://example.org"], "does not send to this kind of address"),
    ],
)
def test_bad_input_names_its_cause_and_saves_nothing(db, arguments, cause):
    beat("add", "Floods", "--words", "flood")
    with pytest.raises(UserError, match=cause):
        beat("add", *arguments)
    assert (Beat.objects.count(), Destination.objects.count()) == (1, 0)


def test_a_private_address_is_refused_unless_the_site_allows_it(db, settings):
    settings.ALLOW_PRIVATE_ADDRESSES = False
    with running_webhook() as webhook, pytest.raises(UserError, match="private"):
        beat("add", "Hook", "--notify", webhook.url)
    assert not Beat.objects.exists()
