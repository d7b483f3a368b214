"""Tells a text's language, cheaply enough to run on every stored post."""

import re

import pycld2

from twitrank.text.languages.registry import DEFAULT, LANGUAGES, all_languages, language_for
from twitrank.text.tokens import URL

UNKNOWN = "und"

_KANA = re.compile("[\u3041-\u3096\u30a1-\u30fa]")
_OTHER_SCRIPT = re.compile("[\u0370-\u1cff\uac00-\ud7af]")
_LATIN_WORD = re.compile("[A-Za-z]{2,}")
_LINK_OR_MENTION = re.compile(rf"{URL.pattern}|@\w+")
_LETTERS_A_WORD = 3  # in those other scripts
_DECISIVE_LETTERS = 20  # so many of a language's own letters outweigh any Latin words
# Links, handles, tags and names belong to no language: "Hagupit spares Tacloban" is not in Waray.
_NO_EVIDENCE = re.compile(rf"{URL.pattern}|[@#]\w+| [A-Z]\w+|[^ -~\xa0-\u024f\u1e00-\u1eff]+")
_LONGEST_SAMPLE = 1000
_FEWEST_WORDS = 5  # CLD2 takes fewer for any language


def guess_language(text: str, declared: str = "") -> str:
    """The platform's word where it gave one; otherwise a code of LANGUAGES, "ja", or UNKNOWN for any other."""
    code = declared.replace("_", "-").partition("-")[0].lower()
    if len(code) == 2:
        return code
    return _by_script(text) or _by_latin_words(text)


def _by_script(text: str) -> str | None:
    """The script is surer than CLD2, which takes one short Chinese post in a hundred for Japanese."""
    if text.isascii():
        return None
    letters, code = max((language.count_letters(text), language.code) for language in all_languages())
    if len(_KANA.findall(text)) > max(letters / 4, 1):
        return "ja"
    other_letters = len(_OTHER_SCRIPT.findall(text))
    if letters >= _DECISIVE_LETTERS and letters > other_letters:
        return code
    other_words = other_letters / _LETTERS_A_WORD
    words = max(letters, other_words)
    if not words or words < len(_LATIN_WORD.findall(_LINK_OR_MENTION.sub("", text))):
        return None
    return code if letters > other_words else UNKNOWN


def _by_latin_words(text: str) -> str:
    code = _identify(_NO_EVIDENCE.sub(" ", text[:_LONGEST_SAMPLE])) or DEFAULT
    return code if code in LANGUAGES and not language_for(code).is_ruled_out(text) else UNKNOWN


def _identify(sample: str) -> str | None:
    if len(_LATIN_WORD.findall(sample)) < _FEWEST_WORDS:
        return None
    is_reliable, _, guesses = pycld2.detect(sample, isPlainText=True)
    _, code, _, _ = guesses[0]
    return code if is_reliable else None
