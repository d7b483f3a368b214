"""The languages that TwitRank knows well. Each has a folder here, whose `LANGUAGE` is its entry in the registry."""

from twitrank.text.languages.identification import UNKNOWN, guess_language
from twitrank.text.languages.registry import LANGUAGES, all_languages, language_by_script, language_for

__all__ = ["LANGUAGES", "UNKNOWN", "all_languages", "guess_language", "language_by_script", "language_for"]
