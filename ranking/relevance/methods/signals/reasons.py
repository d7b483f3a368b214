"""Every signal, grouped under the plain words by which a page explains it."""

from typing import NamedTuple

from ranking.relevance.methods.signals.published import NINE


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
    _group("topical_wording", "On-topic wording", "Worded like posts graded on topic",
           "Worded like posts graded off topic", "topical_wording event_wording", merit=True),
    _group("informative_wording", "Informative wording", "Worded like posts graded informative",
           "Worded like posts graded uninformative", merit=True),
)  # fmt: skip

_MEANING = _group(
    "meaning", "Likeness in meaning", "Close in meaning to the search and its best results",
    "Far in meaning from the search and its best results",
    "means_query means_query_standardised means_all means_best_5 means_best_20 means_best_60 means_best_not_all_5 "
    "means_best_not_all_20 means_best_not_all_60 means_best_standardised means_one_of_best means_many_of_best "
    "neighbours_match match_and_meaning match_and_meaning_rank", merit=True,
)  # fmt: skip

_SENSE = _group(
    "sense", "Meaning learned from grades", "Says the kind of thing that was graded high",
    "Says the kind of thing that was graded low", merit=True,
)  # fmt: skip

_FROM_POSTS = (
    _group("match", "Match with the search words", "Matches the search words well", "Matches the search words weakly",
           "keywords coverage coverage_squared exact_coverage all_words missing_words bm25 link_coverage "
           "covered_with_link names scarce_words companion_words topical_words linked_words first_word last_word "
           "early_match phrase broken_phrase first_pass first_pass_rank", merit=True),
    _group("feedback", "Likeness to the best matches", "Says what the best matches say",
           "Has little in common with the best matches",
           "like_top_10 like_top_30 like_top_100 whole_like_top like_best_10 like_best_30 like_best_100 "
           "whole_like_best telling_words like_all covered_and_like_best", merit=True),
    _group("burst", "Burst in time", "Posted when the topic peaked", "Posted away from the topic's peak",
           "burst_2h burst_12h burst_72h", merit=True),
    _group("time", "Time from the event or search", "Posted long before or after the event or search",
           "Posted close to the time of the event or search", "time newness"),
    _group("link", "Link", "Has a link", "Has no link", "link link_headline"),
    _group("shared_link", "Link shared by others", "Other posts share its link", "No other post shares its link"),
    _group("repost", "Repost", "Is a repost", "Is not a repost"),
    _group("quotes_post", "Quotes a post", "Quotes another post", "Quotes no other post"),
    _group("reply", "Reply", "Is a reply", "Is not a reply"),
    _group("foreign", "Other language", "Is in another language", "Is in the language of the search"),
    _group("length", "Length", "Is longer than most", "Is shorter than most", "length words very_short"),
    _group("figures", "Figures", "Gives figures", "Gives few or no figures"),
    _group("style", "Style of writing", "Written in the style of well-graded posts",
           "Written in the style of poorly graded posts",
           "first_person second_person slang mentions hashtags questions exclamations colons capitals stop_words "
           "unknown_words word_rarity", merit=True),
    _group("copies", "Copies", "Has been copied often", "Has few or no copies"),
    _group("spam", "One account repeating itself", "Its account repeats this link or text",
           "Its account posted it only once"),
    _group("posts_by_account", "Posts by the account on the topic", "Its account posts often on this topic",
           "Its account has few posts on this topic"),
    _group("reposts", "Reposts", "Was reposted more than most", "Was reposted less than most"),
    _group("nearness", "Author's nearness to the event", "Its author is near the event",
           "Its author is far from the event"),
    _group("followers", "Author's followers", "Its author has many followers", "Its author has few followers"),
    _group("following", "Accounts the author follows", "Its author follows many accounts",
           "Its author follows few accounts"),
    _group("statuses", "Author's posts", "Its author posts a lot", "Its author posts little"),
    _group("favourites", "Author's favourites", "Its author likes many posts", "Its author likes few posts"),
)  # fmt: skip

GROUPS = (*_FROM_POSTS, *_WORDING, _MEANING, _SENSE)
GROUP_OF = {signal: group for group in GROUPS for signal in group.signals}

# The columns of a query's signals. The published nine come first, so that they keep their numbers in exports.
SIGNALS = (*NINE, *(signal for group in _FROM_POSTS for signal in group.signals if signal not in NINE))
WORDING = tuple(signal for group in _WORDING for signal in group.signals)
SEMANTIC = _MEANING.signals
