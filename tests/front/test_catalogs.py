"""Every string of the interface is marked, translated and compiled."""

import gettext
import html
import re
import shutil
import subprocess

import pytest

from tests import catalogs
from twitrank.core.plurals import COUNTED_NOUNS

TEMPLATES = sorted((catalogs.ROOT / "templates").rglob("*.html"))
NOT_PROSE = re.compile(
    r"{% block width %}.*?{% endblock %}|{% blocktranslate.*?{% endblocktranslate %}"
    r"|Twit<span>Rank|{% comment.*?{% endcomment %}|{%.*?%}|{{.*?}}|{#.*?#}"
    r"|<(code|kbd|script)\b.*?</\1>",
    re.DOTALL,
)
SHOWN_ATTRIBUTE = re.compile(r'\s(?:title|alt|placeholder|aria-label|data-confirm)="([^"]*)"')
SAME_IN_EVERY_LANGUAGE = {"TwitRank"}


def messages_in(compiled):
    with compiled.open("rb") as file:
        return gettext.GNUTranslations(file)._catalog


@pytest.mark.skipif(not shutil.which("xgettext"), reason="needs gettext")
def test_every_message_is_translated_and_compiled(tmp_path):
    locale = shutil.copytree(catalogs.LOCALE, tmp_path / "locale")
    catalogs.update(locale)
    found = sorted(locale.glob("*/LC_MESSAGES/*.po"))
    assert len(found) == 2
    for catalog in found:
        for lacking in ("--untranslated", "--only-fuzzy"):
            assert subprocess.check_output(["msgattrib", lacking, catalog], encoding="utf-8") == ""
        compiled = catalog.with_suffix(".mo")
        assert messages_in(compiled) == messages_in(catalogs.LOCALE / compiled.relative_to(locale)), "run make messages"


def test_no_template_has_words_that_are_not_marked():
    unmarked = {}
    for template in TEMPLATES:
        markup = NOT_PROSE.sub(" ", template.read_text("utf-8"))
        shown = " ".join([re.sub(r"<[^>]*>", " ", markup), *SHOWN_ATTRIBUTE.findall(markup)])
        if words := set(re.findall(r"[A-Za-z]{2,}", html.unescape(shown))) - SAME_IN_EVERY_LANGUAGE:
            unmarked[str(template.relative_to(catalogs.ROOT))] = words
    assert unmarked == {}


def test_no_template_ends_a_translated_sentence_with_a_latin_full_stop():
    def has_one(template):
        markup = re.sub(r"{% blocktranslate.*?{% endblocktranslate", "", template.read_text("utf-8"), flags=re.DOTALL)
        return re.search(r"[%}]}\.(\s|<|{%)", markup)

    assert not list(filter(has_one, TEMPLATES))


def test_every_noun_that_a_template_counts_has_its_forms():
    markup = "".join(template.read_text("utf-8") for template in TEMPLATES)
    nouns = set(re.findall(r"counted:[\"']([^\"']+)", markup))
    assert "post" in nouns
    assert nouns <= COUNTED_NOUNS.keys()
