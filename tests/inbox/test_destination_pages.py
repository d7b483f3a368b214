import zipfile

import pytest

from ranking.inbox.destinations import add_destination
from ranking.inbox.models import Address, Delivery, Destination
from tests.inbox.messages import send_alert
from tests.inbox.servers import hang, reply
from twitrank.core.progress import Progress
from twitrank.ops.backup.snapshot import save_backup

SECRET = "s3cret-path"


def test_an_admin_adds_one_and_it_is_tested(as_admin, webhook):
    page = as_admin.post("/destinations/", {"name": "Night desk", "address": webhook.url}, follow=True).text

    assert "A test was sent to “Night desk”" in page and "Working" in page
    assert webhook.messages[0].startswith("This is a test.")


@pytest.mark.django_db(transaction=True)
def test_the_address_is_in_no_page_row_or_backup(as_admin, hook, webhook, deliver, tmp_path):
    webhook.usual_reply = reply(f"No route {SECRET}".encode(), 404)
    send_alert(to=[hook])
    deliver()
    refused = as_admin.post("/destinations/", {"name": hook.name, "address": webhook.url})
    pages = [as_admin.get(path).text for path in ("/destinations/", hook.get_absolute_url(), "/jobs/")]
    save_backup(tmp_path / "backup.zip", Progress())

    assert "already a destination called" in refused.text
    assert all("HTTP 404" in page for page in pages)
    with zipfile.ZipFile(tmp_path / "backup.zip") as archive:
        saved = "".join(archive.read(name).decode(errors="replace") for name in archive.namelist())
    assert SECRET not in "".join([*pages, refused.text, saved, Address.objects.get().url])
    assert Address.objects.get().url not in saved


def test_a_private_address_is_refused_at_once(as_admin, webhook, mailbox, settings):
    settings.ALLOW_PRIVATE_ADDRESSES = False
    for address in (webhook.url, mailbox.url(), f"mailto://a:b@example.org:{mailbox.port}?smtp=localhost"):
        assert "is on a private network" in as_admin.post("/destinations/", {"address": address}).text

    assert not Destination.objects.exists()


def test_only_admins_see_or_change_them(as_editor, hook, webhook):
    paths = ["/destinations/", *(hook.get_absolute_url() + end for end in ("address/", "test/", "resend/", "remove/"))]

    assert {as_editor.post(path, {"address": webhook.url}).status_code for path in paths} == {403}
    assert as_editor.get(hook.get_absolute_url()).status_code == 403


def test_the_test_button_gives_the_cause(as_admin, hook, webhook, impatient):
    webhook.replies = [hang]
    page = as_admin.post(f"{hook.get_absolute_url()}test/", follow=True).text

    assert "The test did not reach “Desk hook”. 127.0.0.1 took too long to answer." in page


def test_a_lost_address_is_entered_again_and_what_waited_goes(as_admin, hook, webhook, deliver, run_jobs):
    Address.objects.all().delete()
    send_alert(to=[hook])
    assert "Enter it again" in deliver()[0].message
    assert "Needs its address" in as_admin.get("/destinations/").text

    as_admin.post(f"{hook.get_absolute_url()}address/", {"address": webhook.url})
    run_jobs()
    assert Delivery.objects.get().state == "delivered"


def test_another_secret_key_is_named_as_the_cause(hook, deliver, settings):
    settings.SECRET_KEY = "another"
    send_alert(to=[hook])

    assert "saved under another secret key" in deliver()[0].message


def test_removing_one_forgets_its_address(as_admin, hook):
    as_admin.post(f"{hook.get_absolute_url()}remove/")

    assert not Destination.objects.exists() and not Address.objects.exists()


def test_the_same_url_with_no_name_is_the_same_destination(db, webhook):
    first, again, other = (add_destination(webhook.url + end) for end in ("", "", "2"))

    assert (first, first.name, other.name) == (again, "Webhook", "Webhook 2")


def test_a_persons_own_is_offered_only_to_them_and_admins(admin, editor, reader, hook, webhook):
    own = add_destination(webhook.url, "Phone", person=editor)
    offered = [list(Destination.objects.offered_to(person)) for person in (admin, editor, reader)]

    assert offered == [[hook, own], [hook, own], [hook]]


def test_queries_do_not_grow_with_the_rows(as_admin, hook, webhook, count_queries):
    counts = []
    for round in "ab":
        for number in range(3):
            send_alert(to=[hook, add_destination(webhook.url, f"{round}{number}")])
        counts.append([count_queries(as_admin, path) for path in ("/destinations/", hook.get_absolute_url())])

    assert counts[0] == counts[1]
