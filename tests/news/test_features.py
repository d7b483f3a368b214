import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ranking.news.methods.detection import clean_labels
from ranking.news.methods.ngrams import ngrams_of
from ranking.news.methods.posts import PostFacts, Posts
from ranking.news.methods.starter import starter_for
from twitrank.platforms.records import PostRecord


@given(st.lists(st.text(max_size=30), max_size=5), st.sampled_from(["en", "zh"]))
def test_a_texts_ngrams_do_not_depend_on_its_neighbours_in_the_batch(texts, language):
    together = ngrams_of(texts, language)
    assert together.shape[0] == len(texts)
    for row, text in enumerate(texts):
        assert together[[row]].indices.tolist() == ngrams_of([text], language).indices.tolist()


def test_chinese_ngrams_are_the_distinct_runs_of_up_to_three_characters_without_house_style():
    hashed = ngrams_of(["地震地震", "【#地震#】地震"], "zh")
    assert hashed[[0]].nnz == len({"地", "震", "地震", "震地", "地震地", "震地震"})
    assert hashed[[0]].indices.tolist() == hashed[[1]].indices.tolist()


def test_the_last_text_of_a_long_batch_keeps_its_own_row():
    hashed = ngrams_of(["calm"] * 4000 + ["storm warning"], "en")
    assert hashed[[4000]].indices.tolist() == ngrams_of(["storm warning"], "en").indices.tolist()


def test_cleaning_turns_an_outlets_greeting_sets_aside_a_strangers_report_and_keeps_parody():
    report, greeting = (
        "Police say a ferry sank near Oslo, killing 12 people",
        "Good morning! What are you reading today?",
    )
    posts = Posts.from_records("en", [PostRecord(text=text) for text in (report, greeting, report, report, greeting)])
    from_expert, by_parody = np.array([1, 1, 0, 0, 0], bool), np.array([0, 0, 0, 1, 0], bool)
    log_odds = starter_for("en").detector.log_odds(posts)
    is_news, not_news = clean_labels(from_expert, by_parody, log_odds, posts.traits.in_emergency)
    assert is_news.tolist() == [True, False, False, False, False]
    assert not_news.tolist() == [False, True, False, True, True]


def test_a_cap_on_posts_takes_the_newest_of_each_account_in_turn():
    rows = [
        PostFacts(f"{who}{time}", who, "x", time, None) for who, posts in (("a", 9), ("b", 2)) for time in range(posts)
    ]
    assert Posts.from_rows("en", rows).latest(5).texts.tolist() == ["a6", "a7", "a8", "b0", "b1"]
