from contextlib import suppress
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from ranking.inbox.models import Delivery, Entry, Item, Message
from ranking.inbox.sending import KEPT_FOR, Draft, send
from tests.factories import make_post
from tests.inbox.messages import send_alert
from twitrank.jobs.models import Job
from twitrank.posts.removal import remove_posts

pytestmark = pytest.mark.django_db


def test_a_message_reaches_an_inbox_and_a_webhook(reader, hook, webhook, deliver, settings):
    send_alert(people=[reader], to=[hook])
    deliver()

    assert Entry.objects.get().person == reader
    assert webhook.calls[0].json["title"] == "Floods"
    link = f"{settings.BASE_URL}/news/events/7/"
    assert webhook.messages == [f"The river has flooded the old town\nRiver Watch, 3 sources\n{link}"]


def test_a_key_is_sent_once(reader, hook):
    first, second = (
        send(Draft("key", "Floods", [Item(text="Flood")], people=[reader], destinations=[hook])) for _ in "12"
    )

    assert ([message.title for message in first], second) == (["Floods"], [])
    assert Entry.objects.count() == Delivery.objects.count() == Item.objects.count() == 1


def test_it_falls_with_the_callers_transaction(reader, hook):
    with suppress(RuntimeError), transaction.atomic():
        send_alert(people=[reader], to=[hook])
        raise RuntimeError

    assert not Message.objects.exists()
    assert not Job.objects.exists()


def test_a_removed_person_gets_nothing(reader):
    reader.is_active = False
    send_alert(people=[reader])

    assert not Entry.objects.exists()


def test_a_post_that_goes_takes_its_words_out_of_messages(hook, webhook, deliver):
    post = make_post()
    send_alert(post.text, post=post, to=[hook])
    remove_posts([post.pk])
    deliver()

    assert not Item.objects.exists()
    assert (Delivery.objects.get().state, webhook.calls) == ("withdrawn", [])


def test_old_messages_are_forgotten(reader):
    send_alert(people=[reader])
    Message.objects.update(sent_at=timezone.now() - KEPT_FOR - timedelta(minutes=1))
    new = send_alert(people=[reader])

    assert list(Message.objects.all()) == [new]
