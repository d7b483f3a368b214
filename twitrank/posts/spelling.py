"""Mends a search's spelling from the posts themselves, so a word is known for just as long as a post has it.

Being rare does not make a word wrong, or small towns could not be searched for: see `_Doubt._is_mistyped`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from twitrank.core.sql import placeholders, select
from twitrank.posts import index
from twitrank.posts.frequencies import Frequencies, corpus_frequencies
from twitrank.posts.vocabulary import uses_of
from twitrank.text.places.gazetteer import gazetteer
from twitrank.text.tokens import STOP_WORDS, stems_of
from twitrank.text.words import LIKELY_SLIP, TWO_SLIPS, WRONG_LETTER, is_in_dictionary, one_slip_away, words_in

_MOST_WORDS_DOUBTED = 4
_RARE_POSTS, _RARE_SHARE = 30, 1 / 4000  # a word in more posts than both is taken as it is
_TIMES_COMMONER = 8
_SHORT_WORD, _LONG_WORD, _VERY_LONG_WORD = 4, 7, 9  # the more letters, the fewer words are a slip apart by chance
_MOST_GUESSES = 4
_POSTS_READ = 40
_MOSTLY_CAPITALISED = 0.7
# A token is typical of a word's posts if this share of them has it, and it is so much rarer in the others.
_TYPICAL_SHARE, _TYPICAL_LIFT = 0.05, 8


def corrections(words: Iterable[str], terms: Sequence[str]) -> dict[str, str]:
    """What was meant by each of these plain, lower-case words that seems mistyped. `terms` are the whole search's."""
    corpus = corpus_frequencies()
    most = max(_RARE_POSTS, round(_RARE_SHARE * corpus.total))
    words = list(dict.fromkeys(words))
    rare = [
        (word, stem)
        for word, stem in zip(words, stems_of(words), strict=True)
        if corpus.estimate(stem) <= most and stem not in STOP_WORDS
        if word not in gazetteer().all and not is_in_dictionary(word)
    ]
    doubts = [_Doubt(word, stem, corpus, most) for word, stem in rare[:_MOST_WORDS_DOUBTED]]
    guessed = {doubt.stem: [guess.stem for guess in doubt.guesses] for doubt in doubts}
    mended = {}
    for doubt in doubts:
        others = [each for term in terms if term != doubt.stem for each in (term, *guessed.get(term, ()))]
        if meant := doubt.meant(others):
            mended[doubt.word] = meant
    return mended


@lru_cache(maxsize=1)
def _stems_by_initial(corpus: Frequencies) -> defaultdict[str, list[str]]:
    stems = defaultdict(list)
    for stem in filter(str.isascii, corpus.sample):
        stems[stem[0]].append(stem)
    return stems


class _Posts:
    """A few posts, read for their words."""

    def __init__(self, keys: Sequence[int]) -> None:
        rows = select(f"SELECT text, tokens FROM posts_post WHERE id IN ({placeholders(keys)})", keys) if keys else []
        self.texts = [text for text, _ in rows]
        self.tokens = [set(tokens.split()) for _, tokens in rows]

    def __len__(self) -> int:
        return len(self.texts)

    def written(self) -> list[str]:
        return words_in("\n".join(self.texts))

    def capitalised_share(self, word: str) -> float:
        uses = [each for each in self.written() if each.lower() == word]
        return sum(each != word for each in uses) / len(uses) if uses else 1


class _Guess(NamedTuple):
    stem: str
    spellings: dict[str, float]  # those with this stem that are one slip away, each with its chance
    frequency: int  # in posts


class _Choice(NamedTuple):
    weight: float
    word: str
    chance: float
    guess: _Guess
    posts: _Posts


class _Doubt:
    """A typed word that few posts have, and the much commoner ones that it may stand for."""

    def __init__(self, word: str, stem: str, corpus: Frequencies, most: int) -> None:
        self.word, self.stem, self.corpus = word, stem, corpus
        self.keys = index.find([stem], limit=most + 1)
        could_be_wrong = not self.keys or (len(self.keys) <= most and len(word) > _SHORT_WORD)
        guesses = (self._one_slip_away() or self._two_slips_away()) if could_be_wrong else []
        guesses.sort(key=lambda guess: -guess.frequency * max(guess.spellings.values(), default=TWO_SLIPS))
        self.guesses = guesses[:_MOST_GUESSES]

    def _one_slip_away(self) -> list[_Guess]:
        slips = one_slip_away(self.word)
        by_stem: dict[str, dict[str, float]] = {}
        for (spelling, chance), stem in zip(slips.items(), stems_of(slips), strict=True):
            if stem != self.stem and (chance >= WRONG_LETTER or not self.keys):
                by_stem.setdefault(stem, {})[spelling] = chance
        counts = {stem: self.corpus.estimate(stem) for stem in by_stem}
        # The sample knows neither rare words nor the latest, and the vocabulary lags a little behind the index.
        unsampled = {word: stem for stem, count in counts.items() if not count for word in by_stem[stem]}
        for word, uses in uses_of(unsampled).items():
            counts[unsampled[word]] += uses
        if not (self.keys or any(counts.values())):
            for tokens in _Posts(index.find(any_of=list(counts), limit=_POSTS_READ)).tokens:
                counts.update(dict.fromkeys(counts.keys() & tokens, 1))
        least = max(1, _TIMES_COMMONER * len(self.keys))
        return [_Guess(stem, by_stem[stem], count) for stem, count in counts.items() if count >= least]

    def _two_slips_away(self) -> list[_Guess]:
        if len(self.word) < _LONG_WORD or (self.keys and len(self.word) < _VERY_LONG_WORD):
            return []
        stems = _stems_by_initial(self.corpus)[self.word[0]]
        # A slip may have kept the stemmer from taking an ending off.
        near = {
            stem
            for typed in (self.stem, self.word[:-3])
            for stem, _, _ in process.extract(typed, stems, scorer=OSA.distance, score_cutoff=2, limit=_MOST_GUESSES)
        }
        guesses = [_Guess(stem, {}, self.corpus.estimate(stem)) for stem in sorted(near - {self.stem})]
        return [guess for guess in guesses if guess.frequency >= _TIMES_COMMONER * len(self.keys)]

    def meant(self, others: Sequence[str]) -> str | None:
        """`others` are the tokens that the search's other words may stand for."""
        in_context = self._likeliest(others) if others else None
        if not self.keys:
            # A short word that fits nothing else in the search is more likely a name that no post has yet.
            choice = in_context or (self._likeliest(()) if not others or len(self.word) >= _LONG_WORD else None)
            return choice.word if choice else None
        signs = 0
        if self.guesses and others:
            as_typed = len(index.find([self.stem], others, limit=_POSTS_READ))
            fitting = len(in_context.posts) if in_context else 0
            if as_typed and fitting <= as_typed:
                return None
            if fitting >= min(_TIMES_COMMONER * max(as_typed, 1), _POSTS_READ):
                signs = 1 if as_typed else 2
        choice = in_context or self._likeliest(())
        return choice.word if choice and self._is_mistyped(choice, signs) else None

    def _likeliest(self, others: Sequence[str]) -> _Choice | None:
        """Of the guesses that posts really spell so, beside any of the other tokens if there are some."""
        choices = []
        for guess in self.guesses:
            posts = _Posts(index.find([guess.stem], others, limit=_POSTS_READ))
            written = Counter(map(str.lower, posts.written()))
            near = [word for word in written if not guess.spellings and 0 < OSA.distance(word, self.word) <= 2]
            chances = guess.spellings or dict.fromkeys(near, TWO_SLIPS)
            for word in chances.keys() & written.keys():
                uses = written[word] if others else written[word] * guess.frequency / len(posts)
                choices.append(_Choice(chances[word] * uses, word, chances[word], guess, posts))
        return max(choices, key=lambda choice: choice[:2], default=None)

    def _is_mistyped(self, choice: _Choice, signs: int) -> bool:
        """A word that some posts have is corrected only on two signs of a mistake. `signs` are the search's own."""
        own = _Posts(self.keys[:_POSTS_READ])
        is_name = own.capitalised_share(self.word) == 1
        signs += sum(
            (
                not is_name and choice.chance > TWO_SLIPS,
                choice.chance == LIKELY_SLIP,
                len(self.word) >= _LONG_WORD,
                len(self.word) >= _VERY_LONG_WORD and choice.chance > TWO_SLIPS,
                self._are_alike(own, choice.guess),
            )
        )
        if is_name and choice.chance < LIKELY_SLIP:
            signs -= choice.posts.capitalised_share(choice.word) < _MOSTLY_CAPITALISED  # it would be a name no more
        return signs >= 2

    def _are_alike(self, own: _Posts, guess: _Guess) -> bool:
        """Whether half of the typed word's posts have a token that is typical of the guess's posts of their time."""
        until_then = index.find([guess.stem], keys=(0, self.keys[0]), limit=_POSTS_READ)
        theirs = _Posts(list({*until_then, *index.find([guess.stem], limit=_POSTS_READ)}))
        rest = max(self.corpus.total - guess.frequency, 1)
        typical = {
            token
            for token, posts in Counter(token for tokens in theirs.tokens for token in tokens - STOP_WORDS).items()
            if posts > 1 and (share := posts / len(theirs)) >= _TYPICAL_SHARE
            if share >= _TYPICAL_LIFT * (self.corpus.estimate(token) - share * guess.frequency - len(own)) / rest
        }
        return 2 * sum(not typical.isdisjoint(tokens) for tokens in own.tokens) >= len(own)
