from twitrank.posts.frequencies import Frequencies
from twitrank.posts.models import StoreState


def test_a_sample_outlasts_a_few_new_posts_but_not_a_change_of_a_tenth(db):
    sample = Frequencies(StoreState(serial=1000, posts=1000))
    assert not sample.is_stale(StoreState(serial=1001, posts=1001))
    assert sample.is_stale(StoreState(serial=1200, posts=1000))
    assert sample.is_stale(StoreState(serial=1000, posts=800))
