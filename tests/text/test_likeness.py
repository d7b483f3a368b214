import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from twitrank.text.clustering import SinglePassClustering
from twitrank.text.likeness import Likeness, terms_of
from twitrank.text.markup import own_words, plain_text, reposted_handle


class JoinTheNearest(SinglePassClustering):
    def fitting(self, row, neighbours):
        return [self.labels[other] for other, cosine in neighbours if cosine >= 0.35]


def group_texts(texts):
    clustering = JoinTheNearest([])
    clustering.extend(Likeness([terms_of(own_words(text)) for text in texts]).nearest_earlier())
    return clustering.labels


def test_a_cluster_that_was_merged_twice_leads_to_the_one_that_has_its_members():
    clustering = JoinTheNearest([7, 8, 9])
    clustering.merge(7, 8)
    clustering.merge(8, 9)
    clustering.extend([[(0, 0.9)], [(0, 0.1)]])
    assert clustering.labels == [9, 9, 9, 9, 4]
    assert clustering.merged == {7: 9, 8: 9}


def test_rewordings_share_a_group_and_other_events_do_not():
    texts = [
        "Ferry sinks off Karsholm with 40 on board",
        "Central bank raises rates by half a point",
        "40 on board as a ferry sinks near Karsholm",
        "临江大桥因洪水封闭",
        "洪水上涨，临江大桥封闭",
    ]
    assert group_texts(texts) == [0, 1, 0, 3, 3]


def test_stop_words_alone_make_no_group():
    assert group_texts(["The mayor is in the hospital", "The goat is in the garden"]) == [0, 1]


def test_texts_without_words_stand_alone():
    assert group_texts([]) == []
    assert group_texts(["", "!!!", "https://example.org/a"]) == [0, 1, 2]


def test_a_flood_of_copies_is_one_group():
    assert set(group_texts(["Ferry sinks off Karsholm with 40 on board"] * 2000)) == {0}


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.lists(st.sampled_from(["ferry", "sinks", "the", "bank", "rates", "storm"])), min_size=1, max_size=8))
def test_nearest_rows_are_those_of_a_plain_loop(texts):
    likeness = Likeness([terms_of(" ".join(words)) for words in texts])
    vectors = [likeness.vector(row) for row in range(len(texts))]
    for row, nearest in enumerate(likeness.nearest_earlier()):
        cosines = [sum(weight * other.get(term, 0) for term, weight in vectors[row].items()) for other in vectors[:row]]
        expected = sorted((cosine for cosine in cosines if cosine > 0.08), reverse=True)
        assert [cosine for _, cosine in nearest] == pytest.approx(expected)


def test_plain_text_drops_what_the_platform_added():
    assert plain_text("RT @wire_desk: Fish &amp; chips https://t.co/abc") == "Fish & chips"
    assert plain_text("大桥封闭 江城快讯的微博视频 \u200b\u200b") == "大桥封闭"
    assert reposted_handle("RT @Wire_Desk: Fish") == "wire_desk"


def test_own_words_spell_tags_and_numbers_one_way():
    assert own_words("@wire_desk #HarbourFire moves 12,000 peo...").split() == ["Harbour", "Fire", "moves", "12000"]
