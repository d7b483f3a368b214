import pytest

from twitrank.text.languages import guess_language


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Bridge closed after crash", "en"),
        ("The mayor of Los Angeles is in El Paso for the talks", "en"),
        ("Great 饺子 at the new place on the corner", "en"),
        ("大桥封闭 https://example.org/a/long/path @road_watch", "zh"),
        ("橋が閉鎖されました", "ja"),
        ("Мост закрыт после аварии", "und"),
        ("Cierran el puente por un accidente en la autopista", "und"),
    ],
)
def test_the_language_is_told_from_the_text(text, language):
    assert guess_language(text) == language


@pytest.mark.parametrize(("declared", "language"), [("zh-CN", "zh"), ("PT_br", "pt"), ("und", "en"), ("qme", "en")])
def test_a_platforms_word_stands_if_it_names_a_language(declared, language):
    assert guess_language("Bridge closed", declared) == language
