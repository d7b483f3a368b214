"""Every signal, grouped under the plain words by which a page explains it."""

from typing import NamedTuple

from ranking.relevance.methods.signals.published import NINE
from twitrank.core.translation import gettext_lazy


class SignalGroup(NamedTuple):
    """Signals that are explained together.

    For a `merit`, more is better by its nature, and the phrase follows the sign of the group's contribution. For the
    others it follows the first signal's value, since a model may count a link or a long text for or against a post.
    """

    name: str
    title: str
    high: str
    low: str
    signals: tuple[str, ...]
    merit: bool = False

    def phrase(self, is_high: bool) -> str:
        return self.high if is_high else self.low


def _group(name: str, title: str, high: str, low: str, signals: str = "", *, merit: bool = False) -> SignalGroup:
    return SignalGroup(name, title, high, low, tuple((signals or name).split()), merit)


_WORDING = (
    _group(
        "topical_wording",
        gettext_lazy("On-topic wording"),
        gettext_lazy("Worded like posts graded on topic"),
        gettext_lazy("Worded like posts graded off topic"),
        "topical_wording event_wording",
        merit=True,
    ),
    _group(
        "informative_wording",
        gettext_lazy("Informative wording"),
        gettext_lazy("Worded like posts graded informative"),
        gettext_lazy("Worded like posts graded uninformative"),
        merit=True,
    ),
)

_MEANING = _group(
    "meaning",
    gettext_lazy("Likeness in meaning"),
    gettext_lazy("Close in meaning to the search and its best results"),
    gettext_lazy("Far in meaning from the search and its best results"),
    "means_query means_query_standardised means_all means_best_5 means_best_20 means_best_60 means_best_not_all_5 "
    "means_best_not_all_20 means_best_not_all_60 means_best_standardised means_one_of_best means_many_of_best "
    "neighbours_match match_and_meaning match_and_meaning_rank",
    merit=True,
)

_SENSE = _group(
    "sense",
    gettext_lazy("Meaning learned from grades"),
    gettext_lazy("Says the kind of thing that was graded high"),
    gettext_lazy("Says the kind of thing that was graded low"),
    merit=True,
)

_FROM_POSTS = (
    _group(
        "match",
        gettext_lazy("Match with the search words"),
        gettext_lazy("Matches the search words well"),
        gettext_lazy("Matches the search words weakly"),
        "keywords coverage coverage_squared exact_coverage all_words missing_words bm25 link_coverage "
        "covered_with_link names scarce_words companion_words topical_words linked_words first_word last_word "
        "early_match phrase broken_phrase first_pass first_pass_rank",
        merit=True,
    ),
    _group(
        "feedback",
        gettext_lazy("Likeness to the best matches"),
        gettext_lazy("Says what the best matches say"),
        gettext_lazy("Has little in common with the best matches"),
        "like_top_10 like_top_30 like_top_100 whole_like_top like_best_10 like_best_30 like_best_100 "
        "whole_like_best telling_words like_all covered_and_like_best",
        merit=True,
    ),
    _group(
        "burst",
        gettext_lazy("Burst in time"),
        gettext_lazy("Posted when the topic peaked"),
        gettext_lazy("Posted away from the topic's peak"),
        "burst_2h burst_12h burst_72h",
        merit=True,
    ),
    _group(
        "time",
        gettext_lazy("Time from the event or search"),
        gettext_lazy("Posted long before or after the event or search"),
        gettext_lazy("Posted close to the time of the event or search"),
        "time newness",
    ),
    _group("link", gettext_lazy("Link"), gettext_lazy("Has a link"), gettext_lazy("Has no link"), "link link_headline"),
    _group(
        "shared_link",
        gettext_lazy("Link shared by others"),
        gettext_lazy("Other posts share its link"),
        gettext_lazy("No other post shares its link"),
    ),
    _group("repost", gettext_lazy("Repost"), gettext_lazy("Is a repost"), gettext_lazy("Is not a repost")),
    _group(
        "quotes_post",
        gettext_lazy("Quotes a post"),
        gettext_lazy("Quotes another post"),
        gettext_lazy("Quotes no other post"),
    ),
    _group("reply", gettext_lazy("Reply"), gettext_lazy("Is a reply"), gettext_lazy("Is not a reply")),
    _group(
        "foreign",
        gettext_lazy("Other language"),
        gettext_lazy("Is in another language"),
        gettext_lazy("Is in the language of the search"),
    ),
    _group(
        "length",
        gettext_lazy("Length"),
        gettext_lazy("Is longer than most"),
        gettext_lazy("Is shorter than most"),
        "length words very_short",
    ),
    _group("figures", gettext_lazy("Figures"), gettext_lazy("Gives figures"), gettext_lazy("Gives few or no figures")),
    _group(
        "style",
        gettext_lazy("Style of writing"),
        gettext_lazy("Written in the style of well-graded posts"),
        gettext_lazy("Written in the style of poorly graded posts"),
        "first_person second_person slang mentions hashtags questions exclamations colons capitals stop_words "
        "unknown_words word_rarity",
        merit=True,
    ),
    _group(
        "copies", gettext_lazy("Copies"), gettext_lazy("Has been copied often"), gettext_lazy("Has few or no copies")
    ),
    _group(
        "spam",
        gettext_lazy("One account repeating itself"),
        gettext_lazy("Its account repeats this link or text"),
        gettext_lazy("Its account posted it only once"),
    ),
    _group(
        "posts_by_account",
        gettext_lazy("Posts by the account on the topic"),
        gettext_lazy("Its account posts often on this topic"),
        gettext_lazy("Its account has few posts on this topic"),
    ),
    _group(
        "reposts",
        gettext_lazy("Reposts"),
        gettext_lazy("Was reposted more than most"),
        gettext_lazy("Was reposted less than most"),
    ),
    _group(
        "nearness",
        gettext_lazy("Author's nearness to the event"),
        gettext_lazy("Its author is near the event"),
        gettext_lazy("Its author is far from the event"),
    ),
    _group(
        "followers",
        gettext_lazy("Author's followers"),
        gettext_lazy("Its author has many followers"),
        gettext_lazy("Its author has few followers"),
    ),
    _group(
        "following",
        gettext_lazy("Accounts the author follows"),
        gettext_lazy("Its author follows many accounts"),
        gettext_lazy("Its author follows few accounts"),
    ),
    _group(
        "statuses",
        gettext_lazy("Author's posts"),
        gettext_lazy("Its author posts a lot"),
        gettext_lazy("Its author posts little"),
    ),
    _group(
        "favourites",
        gettext_lazy("Author's favourites"),
        gettext_lazy("Its author likes many posts"),
        gettext_lazy("Its author likes few posts"),
    ),
)

GROUPS = (*_FROM_POSTS, *_WORDING, _MEANING, _SENSE)
GROUP_OF = {signal: group for group in GROUPS for signal in group.signals}

# The columns of a query's signals. The published nine come first, so that they keep their numbers in exports.
SIGNALS = (*NINE, *(signal for group in _FROM_POSTS for signal in group.signals if signal not in NINE))
WORDING = tuple(signal for group in _WORDING for signal in group.signals)
SEMANTIC = _MEANING.signals
