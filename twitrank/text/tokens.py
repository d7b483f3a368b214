"""Text as search tokens: English stems, and character bigrams for Chinese.

Bigrams need no dictionary, and let 武汉 match 武汉市, which a word segmenter would keep apart.
Posts are stored with their tokens, so a change here needs a migration that asks for `posts.reindex`.
"""

import re
import threading
from collections.abc import Iterable
from pathlib import Path

import Stemmer

from twitrank.text.characters import simplified
from twitrank.text.unicode import normalize, without_accents

HAN = "\u3400-\u9fff\uf900-\ufaff"
URL = re.compile(r"https?://[!-~]+|\bpic\.twitter\.com/\w+")

UNSPACED = HAN + "\u3040-\u30fa\u30fc-\u30ff"  # Japanese kana are written without spaces too
_UNSPACED_RUN = re.compile(f"([{UNSPACED}]+)")
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_HASHTAG = re.compile(r"#([A-Za-z0-9]+)\b")
_HASHTAG_WORD = re.compile("[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
# "F.B.I.", but not the end of "it's.a". The last dot is taken only where it would cut off an "'s".
DOTTED_LETTERS = rf"(?<![^\W\d_{UNSPACED}])(?<!\w['’])(?:[A-Za-z]\.)+[A-Za-z](?![^\W_{UNSPACED}])(?:\.(?=['’]s))?"
_DOTTED_LETTERS = re.compile(DOTTED_LETTERS)
# Names that spell an everyday word also get a token of their own, so that "U.S." need not find "join us".
_NAME_TOKENS = {"US": "usa", "WHO": "whoint"}
_ASIDE = "\0"  # around the tokens that stand for no word of their own, until they are moved to the end
_MAX_TOKEN_LENGTH = 60
_MAX_CACHED_CHUNKS = 100_000
_LONGEST_CACHED_CHUNK = 200

_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()  # a Snowball stemmer keeps state while it works


def _stems(words: list[str]) -> str:
    with _stemmer_lock:
        return " ".join([_stemmer.stemWord(word.casefold()).replace("'", "")[:_MAX_TOKEN_LENGTH] for word in words])


def stems_of(words: Iterable[str]) -> list[str]:
    """The token of each plain, lower-case word. Nothing is cached, so they may be made up."""
    with _stemmer_lock:
        return _stemmer.stemWords(words)


def _undotted(letters: re.Match[str]) -> str:
    plain = letters[0].replace(".", "")
    return plain.upper() if plain.upper() in _NAME_TOKENS else plain


def _tokens_of_chunk(chunk: str) -> str:
    """#RiverFlood reads as "river flood", and is found as a whole too."""
    if chunk.isalnum() and chunk.isascii() and chunk not in _NAME_TOKENS:
        return _stems([chunk])
    asides = []
    if "#" in chunk:
        pieces = _HASHTAG.split(chunk)
        for place in range(1, len(pieces), 2):
            if len(words := _HASHTAG_WORD.findall(pieces[place])) > 1:
                asides.append(pieces[place])
            pieces[place] = " " + " ".join(words)
        chunk = "".join(pieces)
    if not chunk.isascii():
        chunk = normalize("NFC", without_accents(chunk)).replace("’", "'")
    if "." in chunk[:-1]:
        chunk = _DOTTED_LETTERS.sub(_undotted, chunk)
    words = _WORD.findall(chunk)
    if "US" in chunk or "WHO" in chunk:
        asides += [_NAME_TOKENS[name] for word in words if (name := word.removesuffix("'s")) in _NAME_TOKENS]
    return f"{_stems(words)}{_ASIDE} {_stems(asides)}{_ASIDE}" if asides else _stems(words)


class _StemsByChunk(dict[str, str]):
    """Most space-separated chunks have been seen before, and a look-up is ten times faster than stemming.

    `functools.lru_cache` would also keep links and long chunks, which never come again.
    """

    def __missing__(self, chunk: str) -> str:
        if chunk.startswith(("http://", "https://")):
            return ""
        if len(self) >= _MAX_CACHED_CHUNKS:
            self.clear()
        stems = _tokens_of_chunk(URL.sub(" ", chunk) if "/" in chunk else chunk)
        if len(chunk) <= _LONGEST_CACHED_CHUNK:
            self[chunk] = stems
        return stems


_stems_of_chunk = _StemsByChunk().__getitem__


def _spaced_tokens(text: str) -> str:
    return " ".join(filter(None, map(_stems_of_chunk, text.split())))


class _Doubled(dict[int, str]):
    """Turns "abc" into "a ab bc c", simplified, in one call of `str.translate`."""

    def __missing__(self, point: int) -> str:
        character = simplified(chr(point))
        self[point] = doubled = f"{character} {character}"
        return doubled


_DOUBLED = _Doubled()


def _tokens_in_place(text: str, for_query: bool) -> str:
    if text.isascii():
        return _spaced_tokens(text)
    parts = _UNSPACED_RUN.split(text)
    # Most of what lies between two runs is one punctuation mark.
    parts[::2] = [_stems_of_chunk(part) if len(part) == 1 else _spaced_tokens(part) for part in parts[::2]]
    parts[1::2] = [run.translate(_DOUBLED)[2 : -2 if for_query and run[1:] else None] for run in parts[1::2]]
    return " ".join(filter(None, parts))


def with_names_marked(typed: str) -> str:
    """Where dots show that a name is meant, as in "U.S.", its own token takes the place of the everyday word."""
    return _DOTTED_LETTERS.sub(lambda letters: _NAME_TOKENS.get(_undotted(letters), letters[0]), typed)


def token_string(text: str, *, for_query: bool = False) -> str:
    """The tokens in order, joined by spaces. Links are left out, and whole hashtags come last, out of phrases' way.

    A post's run of Chinese also ends in its last character, so that every character starts some token and a
    one-character search can match by prefix. A query's run must not, since it may stop in the middle of the post's.
    """
    tokens = _tokens_in_place(with_names_marked(text) if for_query else text, for_query)
    if _ASIDE not in tokens:
        return tokens
    parts = tokens.split(_ASIDE)
    # Typed without dots, such a name asks for the word, which posts without capitals have too.
    asides = [aside for aside in parts[1::2] if not (for_query and aside[1:] in _NAME_TOKENS.values())]
    return "".join(parts[::2] + asides)


def phrase_tokens(text: str) -> list[str]:
    """The tokens that follow one another in a post that has this phrase."""
    tokens, open_ended = (
        "".join(_tokens_in_place(text, for_query).split(_ASIDE)[::2]).split() for for_query in (False, True)
    )
    # The post's run of Chinese may go on after the phrase, so its closing character is no part of the match.
    return tokens if tokens[-1:] == open_ended[-1:] else tokens[:-1]


def tokenize(text: str) -> list[str]:
    return token_string(text).split()


def is_prefix_term(term: str) -> bool:
    """A lone Chinese character matches every token that starts with it."""
    return len(term) == 1 and _UNSPACED_RUN.match(term) is not None


_STOP_WORD_FILES = Path(__file__).with_name("languages").glob("*/stop_words.txt")
STOP_WORDS = frozenset(token for file in _STOP_WORD_FILES for token in tokenize(file.read_text("utf-8")))


def query_terms(text: str) -> list[str]:
    """The distinct tokens to search for. Stop words count only where there is nothing else."""
    terms = list(dict.fromkeys(token_string(text, for_query=True).split()))
    return [term for term in terms if term not in STOP_WORDS] or terms
