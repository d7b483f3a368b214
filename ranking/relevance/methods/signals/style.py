"""What kind of post it is, whatever the query: its link, its manner of writing, and signs of spam."""

from collections import Counter
from string import ascii_uppercase

import numpy as np

from ranking.learning.features.terms import term_keys
from ranking.relevance.methods.signals.candidates import CandidateSet, Columns, group_sizes, is_among
from twitrank.text.languages import all_languages, language_by_script
from twitrank.text.markup import opens_as_reply, opens_as_repost
from twitrank.text.tokens import is_prefix_term, tokenize

_PUNCTUATION = {"mentions": "@", "hashtags": "#", "questions": "?？", "exclamations": "!！", "colons": ":："}


def _style_words(kind: str) -> tuple[np.ndarray, str]:
    """Every language's words of one kind: the keys of those that are tokens, and those that are single characters."""
    words = [word for language in all_languages() for word in tokenize(language.style_words[kind])]
    keys = np.sort(term_keys([word for word in words if not is_prefix_term(word)]))
    return keys, "".join(filter(is_prefix_term, words))


_WORD_LISTS = {kind: _style_words(kind) for kind in ("first_person", "second_person", "slang")}
_COUNTED = _PUNCTUATION | {kind: signs for kind, (_, signs) in _WORD_LISTS.items()} | {"capitals": ascii_uppercase}
_BIT_OF = {name: 1 << place for place, name in enumerate(_COUNTED)}


def _kinds_of_characters() -> np.ndarray:
    """By code point, a bit for each count that it adds to. One look-up then serves them all."""
    kinds = np.zeros(1 << 16, np.uint16)
    for name, characters in _COUNTED.items():
        kinds[list(map(ord, characters))] |= _BIT_OF[name]
    return kinds


_KIND_OF_CHARACTER = _kinds_of_characters()


def style_signals(candidates: CandidateSet) -> Columns:
    return kind_signals(candidates) | _references(candidates) | _writing(candidates) | _repetition(candidates)


def kind_signals(candidates: CandidateSet) -> Columns:
    """Those that are quick enough for a first pass."""
    posts = candidates.posts
    asked_in = language_by_script(candidates.query.words).code  # keywords are too few for the identifier
    expected = {asked_in, Counter([post.language for post in posts]).most_common(1)[0][0]}
    flags = {
        "link": [bool(post.link) or "://" in post.text for post in posts],
        "repost": [bool(post.repost_of) or opens_as_repost(post.text) for post in posts],
        "reply": [bool(post.reply_to) or opens_as_reply(post.text) for post in posts],
        "foreign": [post.language not in expected for post in posts],
    }
    return {name: np.array(values, float) for name, values in flags.items()}


def _references(candidates: CandidateSet) -> Columns:
    return {
        "link_headline": np.array([len(tokens) > 2 for tokens in candidates.link_strings], float),
        "quotes_post": np.array([" rt " in post.tokens or "//@" in post.text for post in candidates.posts], float),
    }


def _writing(candidates: CandidateSet) -> Columns:
    matrix = candidates.matrix
    terms = matrix.per_post() + 1
    points = np.frombuffer("".join(candidates.texts).encode("utf-32-le", "surrogatepass"), "<u4")
    rows = np.repeat(np.arange(candidates.size), list(map(len, candidates.texts)))
    kinds = _KIND_OF_CHARACTER.take(points, mode="clip")
    counted = np.flatnonzero(kinds)
    rows, kinds = rows[counted], kinds[counted]

    def count(name: str) -> np.ndarray:
        return np.bincount(rows[kinds & _BIT_OF[name] > 0], minlength=candidates.size)

    return {
        **{name: np.log1p(count(name)) for name in _PUNCTUATION},
        **{
            name: np.log1p(matrix.per_post(is_among(matrix.keys, keys)[matrix.columns]) + count(name))
            for name, (keys, _) in _WORD_LISTS.items()
        },
        "capitals": count("capitals") / (np.array([len(text.encode()) for text in candidates.texts]) + 1),
        "figures": np.log1p(np.bincount(candidates.tokens.rows, candidates.tokens.numeric, candidates.size)),
        "words": np.log1p(candidates.lengths),
        "very_short": (1 - candidates.lengths / 8).clip(0),
        "stop_words": matrix.per_post(candidates.is_stop_word[matrix.columns]) / terms,
        "unknown_words": matrix.per_post((candidates.sample_counts <= 1)[matrix.columns]) / terms,
        "word_rarity": matrix.per_post(candidates.idf[matrix.columns]) / terms,
    }


def _repetition(candidates: CandidateSet) -> Columns:
    posts = candidates.posts
    pages = [post.link.partition("?utm_")[0] or None for post in posts]
    # Where the link is only in the text, a shortener gives it a new address each time, so the words stand for it.
    repeated = (
        (post.account_id, page or post.tokens) if post.account_id else None
        for post, page in zip(posts, pages, strict=True)
    )
    by_account = group_sizes(post.account_id for post in posts)
    return {
        "copies": np.log(candidates.copies),
        "shared_link": np.log(group_sizes(pages)),
        "posts_by_account": np.where(np.isnan(candidates.numbers("account_id")), np.nan, np.log(by_account)),
        "spam": np.log(group_sizes(repeated)),
    }
