"""Takes from a sentence what no headline has: labels, bylines, pointers to more, handles and hashtags."""

import re

from twitrank.text.languages.en.clauses import awaits_more, has_verb

_BARE_LINK = re.compile(
    r"\b(?:[\w-]{1,63}\.){1,4}[a-z]{2,6}/\S*|\bwww\.\S+|\b(?:https?|pic\.twitter)\S{0,200}|\bh(?:t|tt)?(?=…)"
)
_LABEL_WORDS = (
    r"breaking|just\sin|update[ds]?|more|new|now|video|watch|photos?|pics?|pictures|developing|story|exclusive|icymi"
    r"|urgent|alert|news|live|latest|the\slatest|reminder|raw|flash|look|read|top|world|fyi|important|attention|happening"
)
_HANDLE = r"\.?@[\w.@-]*\w"
_TICKER = r"\$[A-Z]{1,5}\b"
_OPENING = re.compile(
    rf"""(?:(?![-−.<>+~]\d)[^\w"“‘'#@$£€(\[]                     # a bullet, but no number's sign
    |["“]?(?i:rt|mt|via|from|in|icymi)?\ ?{_HANDLE}:\s           # whose post it repeats
    |["”]\ [-–—]\                                                 # the end of a quotation that was cut
    |(?:{_TICKER}\ )+(?=[-–—]\ |[A-Z][a-z]+\ [A-Za-z]+\ )(?![A-Z][a-z]+(?:s|ed)\b)  # tickers, if not the subject
    |(?i:rt|mt)\b(?:\ {_HANDLE})?
    |(?i:\#?(?:{_LABEL_WORDS})\ ?){{1,3}}\d?\ ?(?:[:|!]|[-–—]\s)
    |[(\[](?i:(?:{_LABEL_WORDS})\ ?){{1,3}}[)\]]
    |(?:\#?(?:BREAKING|UPDATE|URGENT|DEVELOPING)(?:\ ?NEWS)?|\#(?i:breaking|update|news|latest)\w*)\s
    |(?:[A-Z][\w.,]*\ ){{0,4}}\([A-Z][A-Za-z]+\)\ ?[-–—]+        # a dateline: "OSLO (Wire) -"
    |\w+[\ _](?:News|NEWS)(?::\s?|\ [-–—]\s)                     # the outlet
    |(?:[\d/.-]{{0,10}}[\ /])?\d\d?:\d\d(?::\d\d)?\ ?(?i:[ap]\.?m\.?)?(?:\ [A-Z]{{2,3}}T)?:?\s(?=[A-Z])  # a bot's clock
    |\d\d?(?::\d\d)?\ ?(?i:[ap]\.?m\.?\ (?:\w+\ )?update):\s    # "2 PM update:"
    |\d{{1,2}}[/)]\d{{0,2}}\s(?=[A-Z])                           # its place in a thread
    )+""",
    re.VERBOSE,
)
_CREDIT = re.compile(
    rf"""(?:[\s(-]+(?i:via|h/t|cc|source:|photo:|photo\ by|video\ by|reports?\ by|story\ by|by(?=\ @)|from(?=\ @))
        \ (?:{_HANDLE}|(?-i:[A-Z])\S*(?:\ (?-i:[A-Z])\S*){{0,2}}|\S+\.\w+)\)?
    |,\ {_HANDLE}(?:\ (?:and|&)\ {_HANDLE})?\ (?:reports?|writes?|explains?|has\ more)
    |\ [-–—|]\ ?(?P<outlet>(?:(?:[A-Z@][\w.&!'’-]*+|of|the|and|\(blog\))\ ?){{1,5}})  # "- The Harbour Times"
    |[\s(\[]+(?:VIDEO|PHOTOS?|WATCH|LIVE|UPDATED?|(?<=[(\[])(?i:video|photos?|live|updated?|thread))[)\]]?
    |(?:[,:;]|\ [-–—])\ (?i:(?:read|see|watch|more|details|full\ story|story|live(?:\ updates)?|latest|here)\ ?){{1,3}}
    |\ via
    |\ -+\ ?(?i:delivered|powered|posted)\ by\ .*
    )[\s.:…]*$""",
    re.VERBOSE,
)
_ONLY_A_POINTER = re.compile(
    rf"(?i:(?:{_LABEL_WORDS}|read|details|full|here|info|at|via|in|source)\W*|{_HANDLE}\W*|reports?\W*)*"
)
_ADDRESSEES = re.compile(rf"(?:{_HANDLE} )+(?=(?P<next>\S+))")
_TICKER_ASIDE = re.compile(rf" \( ?{_TICKER} ?\)|(?<=[a-z]) {_TICKER}(?=,)")
_TAG_OR_HANDLE = re.compile(rf"#(?=[^\W\d])\w+|(?<!\w){_HANDLE}")
_LAST_TAG = re.compile(rf"(?:^|\s|(?<=[.!?]))(?:#\w+|{_HANDLE}|{_TICKER}|[#@])[.,:]?(?:\s*…)?$")
_FIRST_TAGS = re.compile(r"(?:^|(?<=: ))(?:#\w+ ){1,9}?(?=[A-Z\d][^\s:]*+ (?:[A-Z]\S*+ )?[a-z\d])")
_WORD_BREAK = re.compile(r"_+|(?<=[a-z]{2})(?=[A-Z]|\d+$)")
_HAPPENING = re.compile(r"(?i)#\w*(?:quake|fire|flood(?:ing)?|storm|shooting|attack|crash|blast)s?")
_IN_A_PHRASE = re.compile(r"\b(?:in|by|after|from|of)(?: \S+){1,3}$")
_DANGLING = " :-–—|,>=/&+~"
_LONGEST_ENDING = 80  # characters, in which a credit is looked for


def without_bare_links(text: str) -> str:
    """A link ends what comes before it."""
    return _BARE_LINK.sub("\n", text)


def clean_sentence(sentence: str) -> str:
    """It is "" if nothing else is there."""
    sentence = _TICKER_ASIDE.sub("", " ".join(sentence.split()))
    sentence = _without_opening(sentence)
    if (addressees := _ADDRESSEES.match(sentence)) and not _are_the_subject(addressees):
        sentence = _without_opening(sentence[addressees.end() :])
    sentence = without_ending(sentence)
    if not any(map(str.isalpha, sentence)) or _ONLY_A_POINTER.fullmatch(sentence):
        return ""
    return _TAG_OR_HANDLE.sub(_as_words, _without_topic(sentence))


def _without_opening(sentence: str) -> str:
    return sentence[opening.end() :] if (opening := _OPENING.match(sentence)) else sentence


def _are_the_subject(handles: re.Match[str]) -> bool:
    """As in "@city_desk reports", and not in "@city_desk @mayor Stay away"."""
    return has_verb(f"they {handles['next']}") and (handles["next"].islower() or handles[0].count(" ") == 1)


def without_ending(sentence: str) -> str:
    """Without the credits, tags and handles that follow it."""
    while True:
        sentence = sentence.rstrip(_DANGLING)
        ending = max(len(sentence) - _LONGEST_ENDING, 0)
        if (credit := _CREDIT.search(sentence, ending)) and not (credit["outlet"] and has_verb(credit["outlet"])):
            sentence = sentence[: credit.start()]
        elif (tag := _LAST_TAG.search(sentence, ending)) and not _completes(sentence[: tag.start()], tag[0].strip()):
            sentence = sentence[: tag.start()]
        else:
            return sentence


def _completes(words: str, tag: str) -> bool:
    """Whether a last tag is part of the sentence: "Floods in #Texas", "Two hurt in the harbour #fire"."""
    if not words[-1:].isalnum() or _LAST_TAG.search(words, len(words) - _LONGEST_ENDING):
        return False
    names_a_happening = (
        _HAPPENING.fullmatch(tag) and _IN_A_PHRASE.search(words) and tag[1:].lower() not in words.lower()
    )
    is_a_storm = _names_a_storm(words.rpartition(" ")[2]) and words.rpartition(" ")[2].istitle()
    return bool(awaits_more(words) or names_a_happening or is_a_storm or (tag[0] == "#" and tag.endswith(".")))


def _without_topic(sentence: str) -> str:
    """In "#Storm Ferries stay in port", the sentence starts after the tag."""
    tags = _FIRST_TAGS.search(sentence)
    return sentence[: tags.start()] + sentence[tags.end() :] if tags and not _names_a_storm(tags[0]) else sentence


def _names_a_storm(tag: str) -> bool:
    return tag.strip("# ").lower() in ("hurricane", "typhoon", "cyclone", "storm")


def _as_words(tag: re.Match[str]) -> str:
    """#HarbourFire is "Harbour Fire", and @city_desk.example.org "city desk"."""
    name = re.split("[.@]", tag[0].lstrip(".@#"))[0]
    return _WORD_BREAK.sub(" ", name).strip()
