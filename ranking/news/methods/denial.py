"""What a post denies. A denial shares nearly every word with its claim, so likeness alone would join them."""

import re

from twitrank.text.tokens import HAN, STOP_WORDS, tokenize

_OPENING = 200  # characters; a "not" deep in a long post is a detail, not its point
_CHINESE_TITLE = re.compile(f"【[^】]*[{HAN}][^】]*】|^[^。]*[{HAN}][^。]*")
_CLAIM = r"(?:alarm|reports?|rumou?rs?|claims?|story|stories)"
_DENIAL = re.compile(
    r"\b(?:den(?:y|ies|ying|ial)|denied(?! (?:bail|entry|parole|access|asylum|a |an |by ))|debunk\w*|hoax|refute[sd]?"
    r"|retract\w*|untrue|unfounded|baseless|no truth|(?:is|are|was|were) (?:false|fake)"
    rf"|(?:false|fake) {_CLAIM}|(?:dismiss|reject)\w* {_CLAIM})\b|(?:not|n't) true\b"
)
_CHINESE_DENIAL = re.compile("辟谣|谣言|谣传|造谣|不实|不属实|否认|假的|假消息|假新闻|误传|误报|系伪造|子虚乌有")
_NEGATION = re.compile(r"(?:\b(?:not|no|never|cannot|nobody)|n't) (?!only\b|just\b)(?=((?:[\w'-]+ ?){1,4}))")
_CHINESE_NEGATION = re.compile(f"(?:没有|并非|不会|不是|[不未没无])([{HAN}]{{2}})")
_FILLERS = STOP_WORDS | set(tokenize("one yet longer ever actually currently going"))


def read_stance(words: str) -> tuple[bool, list[str]]:
    """Whether the text calls some report false, and the tokens that it negates: "dead" in "he is not dead"."""
    words = words[:_OPENING]
    if not words.isascii() and (title := _CHINESE_TITLE.search(words)):
        return bool(_CHINESE_DENIAL.search(title[0])), _CHINESE_NEGATION.findall(title[0])
    words = words.lower().replace("’", "'")
    negated = []
    for phrase in _NEGATION.findall(words):
        negated += [token for token in tokenize(phrase) if token not in _FILLERS][:1]
    return bool(_DENIAL.search(words)), negated
