"""Finds the languages' folders, and looks a language up."""

from collections.abc import Collection
from importlib import import_module
from pathlib import Path

from twitrank.text.languages.rules import Language

DEFAULT = "en"  # for texts in a language that has no folder, and for those that are too short to tell

_FOLDERS = sorted(entry.parent.name for entry in Path(__file__).parent.glob("*/__init__.py"))
_REGISTRY: dict[str, Language] = {code: import_module(f"{__package__}.{code}").LANGUAGE for code in _FOLDERS}

LANGUAGES = {code: language.name for code, language in _REGISTRY.items()}


def all_languages() -> Collection[Language]:
    return _REGISTRY.values()


def language_for(code: str) -> Language:
    return _REGISTRY.get(code) or _REGISTRY[DEFAULT]


def language_by_script(text: str, least: int = 1) -> Language:
    """The language of whose own script the text has at least so many letters, or else the default."""
    if not text.isascii():
        for language in all_languages():
            if language.count_letters(text) >= least:
                return language
    return _REGISTRY[DEFAULT]
