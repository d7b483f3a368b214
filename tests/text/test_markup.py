import pytest

from ranking.news.methods.cues import cue_names, find_cues
from ranking.news.methods.headline import split_headline
from twitrank.text import markup
from twitrank.text.bav import extract
from twitrank.text.copies import fingerprint

REPORT = "Breaking storm closes the harbour"


@pytest.mark.parametrize("handle", ["Wire_Desk", "wire-desk.bsky.social", "desk@wire.social"])
def test_every_reader_sees_through_a_repost_of_any_platform(handle):
    repost = f"RT @{handle}: {REPORT}"
    assert markup.reposted_handle(repost) == handle.lower()
    assert split_headline(repost).title == markup.own_words(repost) == markup.as_sentence(repost) == REPORT
    assert fingerprint(repost) == fingerprint(REPORT)
    assert find_cues([repost], [extract(repost, "en")], "en")[0, cue_names("en").index("flash")] == 1


def test_a_repost_of_a_repost_credits_the_first_author():
    assert markup.reposted_handle(f"RT @reader: RT @desk@wire.social: {REPORT}") == "desk@wire.social"


@pytest.mark.parametrize(
    "label",
    ["展开全文c", "收起全文d", "O网页链接", "[组图共3张]", "原图", "李明华的微博视频", "北京快讯的秒拍视频\u200b"],
)
def test_weibos_labels_are_neither_text_nor_names(label):
    post = f"大桥封闭 {label}"
    assert markup.plain_text(post) == "大桥封闭"
    assert extract(post, "zh") == extract("大桥封闭", "zh")


def test_only_the_buttons_at_the_end_leave_the_stored_text():
    assert markup.without_closing_buttons("求原图 网页链接\xa0[组图共2张]\xa0原图 \u200b") == "求原图 网页链接"


@pytest.mark.parametrize("ending", ["…", "... https://t.co/abc", "...展开全文c", "...全文"])
def test_the_sign_of_a_cut_is_no_part_of_the_text(ending):
    assert markup.before_the_cut(f"Ferries stay in{ending}") == "Ferries stay in"
