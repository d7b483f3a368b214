from datetime import timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ranking.learning.features.terms import Tokens, term_keys
from ranking.learning.numeric import centre
from ranking.relevance.methods.explanations import Reasons
from ranking.relevance.methods.records import QueryContext
from ranking.relevance.methods.signals.candidates import link_words
from ranking.relevance.methods.signals.published import NINE
from ranking.relevance.starters import current_starter
from tests.factories import NOON
from tests.relevance.events import event_posts, event_words, row, signals_of

HOUR = timedelta(hours=1)


def test_the_first_nine_signals_are_the_papers():
    counts = {"reposts": 3, "followers": 100, "following": 20, "statuses": 500, "favourites": 0}
    post = row("Floods in the city", created_at=NOON + 5 * HOUR, author_location="Paris", **counts)
    values = signals_of(QueryContext("Paris flood", place="Paris, France", event_time=NOON), [post]).values[0, :9]
    assert dict(zip(NINE, values, strict=True)) == pytest.approx(
        {"length": np.log1p(18), "keywords": 0.5, "nearness": 1, "time": np.log1p(5)}
        | {name: np.log1p(count) for name, count in counts.items()}
    )


def test_time_runs_from_the_query_where_there_is_no_event():
    signals = signals_of(QueryContext("flood", query_time=NOON), [row("flood", created_at=NOON - 3 * HOUR)])
    assert signals.column("time") == pytest.approx([np.log1p(3)])


def test_what_is_unknown_is_neither_zero_nor_held_against_a_post():
    posts = [row("flood", followers=0), row("flood", followers=9000), row("flood", dated=False)]
    signals = signals_of("flood", posts)
    assert np.isnan(
        [signals.column(name)[2] for name in ("followers", "time", "newness", "burst_2h", "nearness")]
    ).all()
    low, high, unknown = centre(signals.column("followers")[:, None]).ravel()
    assert low < unknown == 0 < high


def test_search_words_are_found_in_hashtags_and_links():
    link = "https://wire.example/2026/riverton-flood-closes-roads.html?from=feed"
    signals = signals_of(
        "Riverton flood", ["stay safe #RivertonFloods", row("look at this", link=link), "good morning"]
    )
    assert signals.column("coverage") == pytest.approx([1, 1, 0])
    assert link_words(link) == "riverton flood closes roads"
    assert link_words("https://short.example/aB3xYz") == ""


def test_chinese_is_matched_inside_longer_words_and_by_one_character():
    posts = ["武汉市今天下起大雪", "上海今天天气很好"]
    assert signals_of("武汉", posts).column("keywords").tolist() == [1, 0]
    assert signals_of("雪", posts).column("keywords").tolist() == [1, 0]


def test_a_post_gains_from_saying_what_the_best_matches_say():
    best = [f"Riverton flood: levee breached near the {place}" for place in ("mill", "school", "park", "bridge")]
    signals = signals_of(
        "Riverton flood", [*best, "flood: levee breached", "flood of emails", "flood of tears", "flood"]
    )
    assert signals.column("like_best_10")[4] > signals.column("like_best_10")[5] == 0


def test_a_burst_is_where_the_best_matches_crowd():
    peak = [row(f"Riverton flood report {n}", created_at=NOON + n * HOUR / 10) for n in range(10)]
    background = [row(f"flood of emails {n}", created_at=NOON + (n + 1) * 30 * HOUR) for n in range(30)]
    probes = [row("flood water", created_at=NOON), row("flood water", created_at=NOON + 300 * HOUR)]
    during, later = signals_of("Riverton flood", [*probes, *peak, *background]).column("burst_2h")[:2]
    assert during > later


def test_spam_is_one_account_repeating_a_link_and_not_many_sharing_one():
    advert = [row(f"flood deal {n}", link="https://shop.example/deal", account_id=1) for n in range(3)]
    shared = [row(f"flood news {n}", link="https://wire.example/story", account_id=2 + n) for n in range(3)]
    assert signals_of("flood", advert + shared).column("spam") == pytest.approx([np.log(3)] * 3 + [0] * 3)


def test_an_event_whose_posts_all_share_a_topic_is_more_focused_than_a_loose_search():
    on_topic = [text for text, grade in event_posts(0, 80) if grade]
    loose = [f"flood topic{n} other{n}" for n in range(60)]
    assert signals_of(QueryContext(event_words(0), event_time=NOON), on_topic).focus > 0.9
    assert signals_of(QueryContext(event_words(0), event_time=NOON), loose).focus < 0.1


def test_the_order_in_which_posts_arrive_changes_no_signal():
    posts = [row(text, key) for key, (text, _) in enumerate(event_posts(1, 60))]
    forwards, backwards = (signals_of(event_words(1), order).values for order in (posts, posts[::-1]))
    np.testing.assert_allclose(forwards, backwards[::-1], atol=1e-5)


def test_term_keys_never_change_since_saved_models_hold_them():
    assert term_keys(["flood", "武汉"]).tolist() == [6505845582238705499, 11322598003633482604]


@given(st.lists(st.lists(st.text("ab1武", min_size=1, max_size=70), max_size=4), max_size=5))
def test_tokens_hashed_together_match_those_hashed_alone(documents):
    tokens = Tokens([" ".join(document) for document in documents])
    expected = [(number, term_keys([token])[0]) for number, document in enumerate(documents) for token in document]
    assert list(zip(tokens.rows, tokens.keys, strict=True)) == expected


texts = st.text(max_size=30) | st.sampled_from(["", "flood", "RT @a: flood", "武汉 flood", "http://a.example/", "the"])
posts = st.builds(
    row,
    texts,
    link=texts,
    dated=st.booleans(),
    created_at=st.integers(-400_000, 400_000).map(lambda hours: NOON + hours * HOUR),
    followers=st.none() | st.integers(-5, 2**62),
    account_id=st.none() | st.integers(1, 2),
)


@pytest.mark.filterwarnings("error")
@given(texts, st.lists(posts, min_size=1, max_size=6))
def test_any_words_and_posts_give_finite_scores_that_their_reasons_add_up_to(words, posts):
    ranker, signals = current_starter().ranker, signals_of(words, posts)
    scores = ranker.scores(signals)
    assert np.isfinite(scores).all()
    np.testing.assert_allclose(Reasons(ranker.explain(signals)).contributions.sum(axis=1), scores, atol=1e-4)
