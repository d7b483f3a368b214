import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import twitrank
from twitrank.text.languages import guess_language

SOURCE = Path(twitrank.__file__).parent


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


@pytest.mark.parametrize(
    "text",
    [
        "Jembatan ditutup karena banjir besar tadi malam",
        "udah makan belum sayang",
        "Banjir Rendam Ratusan Rumah Warga Bekasi",
        "walang pasok bukas at sa Lunes",
        "to jest bardzo smutne",
        "Prefeitura fecha ponte após fortes chuvas nesta manhã",
        "Brug vanochtend gesloten wegens hoog water @wegen #verkeer https://example.org/the/bridge",
    ],
)
def test_a_post_without_telling_small_words_is_not_english_for_that(text):
    assert guess_language(text) == "und"


@pytest.mark.parametrize(
    "text",
    [
        "Hagupit spares Tacloban",
        "Heavy rain floods Rio de Janeiro roads, closes schools",
        "lol",
        "Hagupit en route to Vietnam",
        "omg bruh nooo",
        "M 4.6, 5km SSE of Panaytayon",
        "🔥",
        "",
    ],
)
def test_foreign_names_and_few_words_leave_a_post_english(text):
    assert guess_language(text) == "en"


GREEK = """
import dataclasses, re
from twitrank.text.languages import en
from twitrank.text.languages.rules import HeadlineParts, TermRole, Term

LANGUAGE = dataclasses.replace(
    en.LANGUAGE,
    code="el",
    name="Greek",
    script=re.compile("[\\u0370-\\u03ff]+"),
    tagger=lambda text: [Term(TermRole.VENUE, word, word) for word in text.split() if word.istitle()],
    headlines=dataclasses.replace(en.LANGUAGE.headlines, split=lambda text: HeadlineParts(*text.split(" και "))),
)
"""
USES_GREEK = """
from ranking.news.methods.headline import split_headline
from twitrank.text.bav import extract
from twitrank.text.languages import LANGUAGES, guess_language
from twitrank.text.tokens import query_terms

post = "σεισμός στην Κρήτη και ζημιές"
assert LANGUAGES["el"] == "Greek" and guess_language(post) == "el"
assert extract(post, "el").venues == ("Κρήτη",)
assert split_headline(post) == ("σεισμός στην Κρήτη", "ζημιές")
assert query_terms("στην Κρήτη") == query_terms("Κρήτη")
"""


def run(code, folder):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(folder), str(SOURCE.parent)])}
    return subprocess.run([sys.executable, "-c", code], cwd=folder, env=environment, capture_output=True, text=True)


def test_a_language_is_added_by_one_folder(tmp_path):
    shutil.copytree(SOURCE, tmp_path / "twitrank")
    folder = tmp_path / "twitrank/text/languages/el"
    folder.mkdir()
    (folder / "__init__.py").write_text(GREEK, "utf-8")
    (folder / "stop_words.txt").write_text("στην και", "utf-8")
    assert run(USES_GREEK, tmp_path).stderr == ""


def test_the_registry_loads_no_dictionary_or_model(tmp_path):
    loaded = run("import sys, twitrank.text.bav; print(*sys.modules)", tmp_path).stdout.split()
    assert "twitrank.text.languages.zh.tagger" in loaded
    assert not {"jieba", "lemminflect", "fasttext", "pycountry", "sklearn"}.intersection(loaded)
