"""Text as search tokens: English stems, and character bigrams for Chinese.

Bigrams need no dictionary, and let 武汉 match 武汉市, which a word segmenter would keep apart.
"""

import re
import threading
from operator import add
from pathlib import Path

import Stemmer

from twitrank.text.unicode import normalize, without_accents

HAN = "\u3400-\u9fff\uf900-\ufaff"
URL = re.compile(r"https?://[!-~]+|\bpic\.twitter\.com/\w+")

UNSPACED = HAN + "\u3040-\u30fa\u30fc-\u30ff"  # Japanese kana are written without spaces too
_UNSPACED_RUN = re.compile(f"([{UNSPACED}]+)")
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_HASHTAG = re.compile(r"#[A-Za-z0-9]+\b")
_HASHTAG_WORD = re.compile("[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
_MAX_TOKEN_LENGTH = 60
_MAX_CACHED_CHUNKS = 100_000
_LONGEST_CACHED_CHUNK = 200

_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()  # a Snowball stemmer keeps state while it works


def _with_its_words(hashtag: re.Match[str]) -> str:
    """#RiverFlood is found as a whole, and by "river" and "flood"."""
    words = _HASHTAG_WORD.findall(hashtag[0])
    return " ".join([hashtag[0], *words]) if len(words) > 1 else hashtag[0]


def _stems(text: str) -> list[str]:
    if "#" in text:
        text = _HASHTAG.sub(_with_its_words, text)
    if not text.isascii():
        text = normalize("NFC", without_accents(text)).replace("’", "'")
    with _stemmer_lock:
        stems = _stemmer.stemWords(_WORD.findall(text.casefold()))
    return [stem.replace("'", "")[:_MAX_TOKEN_LENGTH] for stem in stems]


class _StemsByChunk(dict[str, str]):
    """Most space-separated chunks have been seen before, and a look-up is ten times faster than stemming.

    `functools.lru_cache` would also keep links and long chunks, which never come again.
    """

    def __missing__(self, chunk: str) -> str:
        if chunk.startswith(("http://", "https://")):
            return ""
        if len(self) >= _MAX_CACHED_CHUNKS:
            self.clear()
        stems = " ".join(_stems(URL.sub(" ", chunk) if "/" in chunk else chunk))
        if len(chunk) <= _LONGEST_CACHED_CHUNK:
            self[chunk] = stems
        return stems


_stems_of_chunk = _StemsByChunk().__getitem__


def _spaced_tokens(text: str) -> str:
    return " ".join(filter(None, map(_stems_of_chunk, text.split())))


def _bigrams(run: str, for_query: bool) -> str:
    if len(run) == 1:
        return run
    bigrams = " ".join(map(add, run, run[1:]))
    return bigrams if for_query else f"{bigrams} {run[-1]}"


def token_string(text: str, *, for_query: bool = False) -> str:
    """The tokens in order, joined by spaces. Links are left out.

    A post's run of Chinese also ends in its last character, so that every character starts some token and a
    one-character search can match by prefix. A query's run must not, since it may stop in the middle of the post's.
    """
    if text.isascii():
        return _spaced_tokens(text)
    parts = _UNSPACED_RUN.split(text)
    parts[::2] = map(_spaced_tokens, parts[::2])
    parts[1::2] = [_bigrams(run, for_query) for run in parts[1::2]]
    return " ".join(filter(None, parts))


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
