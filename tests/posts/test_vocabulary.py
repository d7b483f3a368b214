from collections import Counter

import pytest

from tests.factories import make_post, make_posts, make_record
from twitrank.core.progress import Progress
from twitrank.platforms.records import Deletion
from twitrank.posts import vocabulary
from twitrank.posts.models import Post, Word
from twitrank.posts.removal import remove_posts
from twitrank.posts.store import store

pytestmark = pytest.mark.django_db


def counted():
    vocabulary.take_a_turn(Progress())
    return dict(Word.objects.values_list("text", "uses"))


def test_it_counts_words_and_not_links_handles_or_scraps():
    make_posts("Ferry doesn't sail, @harbour says https://example.org/word", "据Ferry称 #FerryNews 4ever a stor…")
    assert counted() == {"ferry": 3, "sail": 1, "says": 1, "news": 1}


def test_an_erased_posts_words_go_at_once_and_from_its_quotations_too():
    gone = make_post("secret ferry plans", author="ann")
    make_posts("ferry sails", "look RT @ann: secret ferry plans", author="bob")
    assert counted()["secret"] == 2
    store([Deletion(gone.platform, gone.source_id)])
    assert dict(Word.objects.values_list("text", "uses")) == {"ferry": 1, "sails": 1, "look": 1}


def test_a_post_that_goes_before_it_is_counted_takes_nothing_away():
    make_post("ferry sails")
    counted()
    remove_posts([make_post("ferry sinks").pk])
    assert counted() == {"ferry": 1, "sails": 1}


@pytest.mark.parametrize("counted_between", [True, False])
def test_a_completed_text_is_counted_once(counted_between):
    cut = make_post("the ferry will sail from the northern…")
    if counted_between:
        counted()
    store([make_record("the ferry will sail from the northern pier today", id=cut.source_id, created_at=None)])
    assert counted() == Counter(Post.objects.get().text.split())
