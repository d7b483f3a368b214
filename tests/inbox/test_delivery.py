import time
from datetime import timedelta

import pytest
from django.utils import timezone

from ranking.inbox.delivery import GIVE_UP_AFTER, TRIES_IF_REJECTED
from ranking.inbox.destinations import add_destination, remove_destination
from ranking.inbox.models import Delivery, Item
from ranking.inbox.sending import Draft, send, send_again
from ranking.news.decisions import actions
from ranking.news.models import Action, Scope
from tests.inbox.messages import send_alert
from tests.inbox.servers import hang, reply
from tests.news.newsroom import FERRY, RATES
from tests.news.newsroom import newsroom_fixture as newsroom_fixture
from tests.site import free_port
from twitrank.core.progress import Progress
from twitrank.jobs.models import Job
from twitrank.ops.backup.restore import restore_backup
from twitrank.ops.backup.snapshot import save_backup
from twitrank.people.membership import change_membership


def states():
    return list(Delivery.objects.order_by("pk").values_list("state", flat=True))


def first_lines(webhook):
    return [message.splitlines()[0] for message in webhook.messages]


def pause_of(job):
    return round((job.next_run_at - timezone.now()).total_seconds())


def test_a_failure_is_tried_again_ever_more_slowly_and_shows_its_cause(hook, webhook, deliver):
    webhook.replies = [reply(status=503)] * 4
    send_alert(to=[hook])
    jobs = [deliver()[0] for _ in range(4)]

    assert [pause_of(job) for job in jobs] == pytest.approx([2, 4, 8, 16], abs=1)
    hook.refresh_from_db()
    cause = "127.0.0.1 did not take the message (HTTP 503)."
    assert jobs[-1].message == hook.status == Delivery.objects.get().cause == cause

    assert deliver()[0].message == "Delivered 1 message."
    hook.refresh_from_db()
    assert (hook.works, hook.status, states()) == (True, "", ["delivered"])
    assert len({call.headers["Idempotency-Key"] for call in webhook.calls}) == 1


def test_a_refusal_is_given_up_and_can_be_sent_again(hook, webhook, deliver):
    webhook.replies = [reply(b"Cannot POST /hooks/s3cret-path", 404)] * TRIES_IF_REJECTED
    send_alert(to=[hook])
    for _ in range(TRIES_IF_REJECTED):
        [job] = deliver()

    assert (job.state, job.message) == ("failed", "127.0.0.1 did not take the message (HTTP 404).")
    assert (states(), deliver()) == (["failed"], [])

    assert send_again(hook) == 1
    deliver()
    assert states() == ["delivered"]


def drip(request):
    request.wfile.write(b"HTTP/1.1 200 OK\r\n")
    while not request.server.over.is_set():
        request.wfile.write(b"x")
        time.sleep(0.05)


@pytest.mark.parametrize("silence", [hang, drip])
def test_a_silent_server_is_waited_for_once_and_then_gets_all_in_order(hook, webhook, deliver, impatient, silence):
    webhook.replies = [silence]
    for text in ("First", "Second"):
        send_alert(text, to=[hook])

    assert deliver()[0].message == "127.0.0.1 took too long to answer."
    assert first_lines(webhook) == ["First"]
    deliver()
    assert first_lines(webhook) == ["First", "First", "Second"]


def test_a_closed_port_is_named(db, deliver):
    send_alert(to=[add_destination(f"json://127.0.0.1:{free_port()}/hook")])

    assert deliver()[0].message == "127.0.0.1 could not be reached."
    assert states() == ["waiting"]


def test_a_message_that_fails_holds_up_only_those_on_its_event(hook, webhook, deliver):
    webhook.replies = [reply(status=500)]
    for text, event in (("Dam bursts", 1), ("Marked false", 1), ("Rates rise", 2)):
        send_alert(text, event=event, to=[hook])
    deliver()
    deliver()

    assert first_lines(webhook) == ["Dam bursts", "Rates rise", "Dam bursts", "Marked false"]


def test_a_pause_that_the_service_asks_for_is_kept_though_more_comes(hook, webhook, deliver):
    webhook.replies = [reply(status=429, Retry_After=120)]
    send_alert(to=[hook])
    deliver()
    send_alert(to=[hook])

    assert pause_of(deliver()[0]) == pytest.approx(120, abs=5)
    assert len(webhook.calls) == 1


def test_stale_news_is_not_sent(hook, webhook, deliver):
    send_alert(to=[hook])
    Delivery.objects.update(queued_at=timezone.now() - GIVE_UP_AFTER - timedelta(minutes=1))

    assert deliver()[0].message == "It waited too long to be sent."
    assert (states(), webhook.calls) == (["failed"], [])


@pytest.mark.parametrize("status", [302, 307])
def test_a_redirect_is_not_followed(hook, webhook, deliver, status):
    webhook.replies = [reply(status=status, Location=f"{webhook.origin}/elsewhere")]
    send_alert(to=[hook])

    assert "redirects to another address" in deliver()[0].message
    assert [call.path for call in webhook.calls] == ["/hooks/s3cret-path"]


def test_the_rule_on_private_addresses_is_applied_on_sending(hook, webhook, deliver, settings):
    settings.ALLOW_PRIVATE_ADDRESSES = False
    send_alert(to=[hook])

    assert "127.0.0.1 is on a private network" in deliver()[0].message
    assert webhook.calls == []


@pytest.mark.parametrize("scope", Scope)
def test_what_is_hidden_meanwhile_is_left_out(newsroom, editor, hook, webhook, deliver, scope):
    ferry, rates = newsroom.story(FERRY), newsroom.story(RATES)
    send_alert(FERRY, event=ferry.event_id, post=ferry.lead, to=[hook])
    both = [Item(text=story.lead.text, event=story.event_id, post=story.lead) for story in (ferry, rates)]
    send(Draft("gathered", "2 alerts", both, destinations=[hook]))
    actions.decide(ferry.pk if scope == Scope.STORY else ferry.event_id, editor, Action.HIDE, scope=scope)
    deliver()

    assert (states(), webhook.messages) == (["withdrawn", "delivered"], [RATES])


def test_nothing_goes_to_or_for_a_person_who_is_removed_meanwhile(admin, editor, hook, webhook, deliver):
    send_alert(to=[hook], owner=editor)
    send_alert(to=[add_destination(webhook.url, "Their phone", person=editor)])
    change_membership(editor, role=editor.role, is_active=False)
    deliver()

    assert (states(), webhook.calls) == (["withdrawn", "withdrawn"], [])


def test_a_removed_destination_gets_nothing(hook, webhook, deliver):
    send_alert(to=[hook])
    remove_destination(hook)

    assert deliver()[0].state == Job.State.DONE
    assert webhook.calls == []


@pytest.mark.django_db(transaction=True)
def test_a_restore_sends_nothing_and_keeps_the_address(hook, webhook, deliver, tmp_path, settings):
    settings.HOME = tmp_path
    send_alert("Before", to=[hook])
    save_backup(tmp_path / "backup.zip", Progress())
    restore_backup(tmp_path / "backup.zip", Progress())
    deliver()
    assert webhook.calls == []

    send_alert("After", to=[hook])
    deliver()
    assert first_lines(webhook) == ["After"]
