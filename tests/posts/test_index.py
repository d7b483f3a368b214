import random
from datetime import timedelta

import pytest

from tests.factories import NOON, make_posts, make_record
from twitrank.platforms.records import Deletion
from twitrank.posts import frequencies, index
from twitrank.posts.index import postgresql
from twitrank.posts.models import Post
from twitrank.posts.retrieval import Demand, draw, retrieve
from twitrank.posts.store import store
from twitrank.text.tokens import query_terms

pytestmark = pytest.mark.django_db


def texts(keys):
    posts = Post.objects.in_bulk(keys)
    return [posts[key].text for key in keys]


@pytest.mark.parametrize("character", "武汉震")
def test_one_character_is_found_anywhere_in_a_run(character):
    make_posts("武汉地震", "北京下雪")
    assert texts(index.find([character])) == ["武汉地震"]


def test_an_erased_post_is_not_found_by_word_or_character():
    gone, kept = make_posts("flood 武汉", "flood 武昌")
    store([Deletion(gone.platform, gone.source_id)])
    assert index.find(["flood"]) == index.find(["武"]) == [kept.pk]


def test_it_agrees_with_reading_every_post(monkeypatch):
    # With these, a few hundred posts take the route that a million do: a sample, and stretches of time.
    monkeypatch.setattr(frequencies, "_SAMPLE_SIZE", 100)
    monkeypatch.setattr(postgresql, "_FEW_ROWS", 0)
    draw, words = random.Random(0), ["red", "green", "blue", "pink", "gold", "teal"]

    def some(most):
        return [tuple(draw.sample(words, draw.choice([1, 1, 2]))) for _ in range(draw.randint(0, most))]

    def moment():
        return NOON - timedelta(seconds=int(10 ** draw.uniform(1, 8.5)))

    store(
        make_record(
            " ".join(draw.choices(words, [20, 10, 5, 3, 2, 1], k=4)),
            created_at=moment(),
            platform=draw.choice(["x", "weibo", ""]),
            language=draw.choice(["en", "fr"]),
        )
        for _ in range(600)
    )
    posts, answers = list(Post.objects.order_by("-pk")), []
    for _ in range(200):
        all_of, any_of, none_of = some(1), some(2), some(1)
        since, until = draw.choice([None, moment()]), draw.choice([None, moment()])
        platform, language, limit = draw.choice(["", "x"]), draw.choice(["", "fr"]), draw.choice([1, 10, 1000])
        expected = [
            post.pk
            for post in posts
            if (all_of or any_of)
            and all(" ".join(phrase) in post.tokens for phrase in all_of)
            and (not any_of or any(set(group) <= set(post.tokens.split()) for group in any_of))
            and not any(" ".join(phrase) in post.tokens for phrase in none_of)
            and (since or post.created_at) <= post.created_at <= (until or post.created_at)
            and platform in ("", post.platform)
            and language in ("", post.language)
        ]
        scope = index.Scope(since, until, platform, language)
        assert index.find(all_of, any_of, none_of, scope=scope, limit=limit) == expected[:limit]
        answers.append(len(expected) > limit)
    assert sum(answers) > 30


def test_posts_with_more_and_rarer_words_are_retrieved_before_newer_ones():
    make_posts("river bridge closed", "bridge closed", *["river"] * 3, *["closed"] * 20)
    assert texts(retrieve(query_terms("closed river bridge"), limit=3))[:2] == ["river bridge closed", "bridge closed"]


def test_a_word_that_no_post_has_does_not_hide_the_best_matches():
    make_posts("river bridge", *["river"] * 9, *["bridge"] * 9)
    assert texts(draw(Demand(query_terms("river bridge brigde")), 5, newest=True).rows) == ["river bridge"]


def test_every_post_with_a_word_is_retrieved_while_there_is_room():
    posts = make_posts("river", "bridge", "closed bridge", "sunshine")
    assert set(retrieve(query_terms("river bridge closed"))) == {post.pk for post in posts[:3]}


def test_a_sample_estimates_counts_and_is_renewed_as_the_store_grows(monkeypatch):
    monkeypatch.setattr(frequencies, "_SAMPLE_SIZE", 25)
    make_posts(*["flood"] * 80, *["地震"] * 20)
    assert [frequencies.corpus_frequencies().estimate(token) for token in ("flood", "地", "fire")] == [80, 20, 0]
    make_posts(*["fire"] * 25)
    assert frequencies.corpus_frequencies().estimate("fire") == 25
