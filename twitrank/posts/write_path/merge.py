"""What a later record of a known post may change."""

import html
from datetime import timedelta

from msgspec import structs

from twitrank.files.cells import unprinted
from twitrank.platforms.pictures import merge_pictures
from twitrank.posts.quotes import letters
from twitrank.posts.write_path.post_rows import PostStruct
from twitrank.text.html_text import HtmlText, is_html
from twitrank.text.markup import before_the_cut

_GAPS = (
    "platform",
    "link",
    "author_location",
    "followers",
    "following",
    "statuses",
    "favourites",
    "repost_of",
    "reply_to",
    "card_title",
    "card_description",
)
_COUNTS = ("reposts", "replies", "likes")
_UNKNOWN = (None, "")
_OPENING = 30  # characters; further on, tools differ in how they write links and line breaks
_SHORTEST_UNMARKED_CUT = 60  # letters
_ROUNDING = timedelta(minutes=1)  # some tools keep no seconds
_ANY_ZONE = timedelta(days=1)


def wording(text: str) -> str:
    """Its letters, whether or not a tool has left tags and escapes in it."""
    return letters(HtmlText(text).text if is_html(text) else html.unescape(unprinted(text)))


def completes(cut: str, whole: str) -> bool:
    if cut == whole:
        return False
    kept = before_the_cut(cut)
    return whole.startswith(cut) or (whole.startswith(kept) and len(before_the_cut(whole)) > len(kept))


def clashes(known: PostStruct, later: PostStruct) -> bool:
    """Whether two texts under one id are two posts, as when the ids are row numbers."""
    if known.text == later.text or known.deleted or later.deleted:
        return False
    shorter, longer = sorted((known.text, later.text), key=lambda text: len(wording(before_the_cut(text))))
    start, whole = before_the_cut(shorter), before_the_cut(longer)
    if not _other_author(known, later) and _time_apart(known, later) < _ROUNDING:
        both_dated = known.dated and later.dated
        edited = both_dated and later.origin is None  # a platform's own ids are never row numbers
        if edited or not shorter or (both_dated and whole.startswith(start[:_OPENING])):
            return False
    words, all_words = wording(start), wording(whole)
    may_be_cut = start != shorter or len(words) >= _SHORTEST_UNMARKED_CUT
    return not (words and (words == all_words or (may_be_cut and all_words.startswith(words))))


def conflicts(known: PostStruct, later: PostStruct) -> bool:
    """Whether the later record has another author, time or link than the post keeps."""
    other_link = bool(known.link and later.link) and known.link != later.link
    return other_link or _other_author(known, later) or _time_apart(known, later) >= _ROUNDING


def _other_author(known: PostStruct, later: PostStruct) -> bool:
    return None not in (known.account, later.account) and known.account != later.account


def _time_apart(known: PostStruct, later: PostStruct) -> timedelta:
    return abs(known.created_at - later.created_at) if known.dated and later.dated else timedelta()


def merged(known: PostStruct, later: PostStruct) -> PostStruct:
    """Fill gaps, refresh counts and complete cut text. Nothing known is erased, and a deleted post stays deleted."""
    # Many posts have the same few words, so a file's row from another day is taken for another post too.
    from_another_day = later.origin is not None and _time_apart(known, later) > _ANY_ZONE
    if known.deleted or later.deleted or from_another_day or clashes(known, later):
        return known
    wanted = {field: getattr(later, field) for field in _GAPS if getattr(known, field) in _UNKNOWN}
    if known.account is None:
        wanted |= {"account": later.account, "account_version": later.account_version}
    fresher = known.counts_at is None or (later.counts_at is not None and later.counts_at >= known.counts_at)
    wanted |= {field: getattr(later, field) for field in _COUNTS if fresher or getattr(known, field) is None}
    if fresher and later.counts_at and any(getattr(later, field) is not None for field in _COUNTS):
        wanted["counts_at"] = later.counts_at
    if completes(known.text, later.text):
        wanted |= {"text": later.text, "tokens": later.tokens, "language": later.language}
    wanted |= _attachments(known, later)
    if later.dated and not known.dated:
        wanted |= {"created_at": later.created_at, "dated": True}
    return structs.replace(known, **{field: value for field, value in wanted.items() if value not in _UNKNOWN})


def _attachments(known: PostStruct, later: PostStruct) -> dict[str, str]:
    wanted = {
        "pictures": merge_pictures(known.pictures, later.pictures),
        "card_picture": merge_pictures(known.card_picture, later.card_picture),
    }
    if later.quote_of and known.quote_of in ("", later.quote_of):
        wanted |= {
            "quote_of": later.quote_of,
            "quoted_author": known.quoted_author or later.quoted_author,
            "quoted_text": later.quoted_text if completes(known.quoted_text, later.quoted_text) else known.quoted_text,
            "quoted_pictures": merge_pictures(known.quoted_pictures, later.quoted_pictures),
        }
    return wanted
