from twitrank.core.translation import ngettext_lazy

# Spelled out, since Chinese has a measure word for each noun.
COUNTED_NOUNS = {
    "account": ngettext_lazy("{count:,} account", "{count:,} accounts"),
    "alert": ngettext_lazy("{count:,} alert", "{count:,} alerts"),
    "bad row": ngettext_lazy("{count:,} bad row", "{count:,} bad rows"),
    "candidate": ngettext_lazy("{count:,} candidate", "{count:,} candidates"),
    "copy": ngettext_lazy("{count:,} copy", "{count:,} copies"),
    "day": ngettext_lazy("{count:,} day", "{count:,} days"),
    "deleted post": ngettext_lazy("{count:,} deleted post", "{count:,} deleted posts"),
    "disagreement": ngettext_lazy("{count:,} disagreement", "{count:,} disagreements"),
    "editor": ngettext_lazy("{count:,} editor", "{count:,} editors"),
    "event": ngettext_lazy("{count:,} event", "{count:,} events"),
    "expert": ngettext_lazy("{count:,} expert", "{count:,} experts"),
    "feed": ngettext_lazy("{count:,} feed", "{count:,} feeds"),
    "file": ngettext_lazy("{count:,} file", "{count:,} files"),
    "grade": ngettext_lazy("{count:,} grade", "{count:,} grades"),
    "headline": ngettext_lazy("{count:,} headline", "{count:,} headlines"),
    "id": ngettext_lazy("{count:,} id", "{count:,} ids"),
    "independent account": ngettext_lazy("{count:,} independent account", "{count:,} independent accounts"),
    "judgment": ngettext_lazy("{count:,} judgment", "{count:,} judgments"),
    "later post": ngettext_lazy("{count:,} later post", "{count:,} later posts"),
    "mark": ngettext_lazy("{count:,} mark", "{count:,} marks"),
    "message": ngettext_lazy("{count:,} message", "{count:,} messages"),
    "more alert": ngettext_lazy("{count:,} more alert", "{count:,} more alerts"),
    "more event": ngettext_lazy("{count:,} more event", "{count:,} more events"),
    "more file": ngettext_lazy("{count:,} more file", "{count:,} more files"),
    "new grade": ngettext_lazy("{count:,} new grade", "{count:,} new grades"),
    "new headline": ngettext_lazy("{count:,} new headline", "{count:,} new headlines"),
    "new post": ngettext_lazy("{count:,} new post", "{count:,} new posts"),
    "other account": ngettext_lazy("{count:,} other account", "{count:,} other accounts"),
    "outlet": ngettext_lazy("{count:,} outlet", "{count:,} outlets"),
    "post": ngettext_lazy("{count:,} post", "{count:,} posts"),
    "profile": ngettext_lazy("{count:,} profile", "{count:,} profiles"),
    "query": ngettext_lazy("{count:,} query", "{count:,} queries"),
    "result": ngettext_lazy("{count:,} result", "{count:,} results"),
    "value": ngettext_lazy("{count:,} value", "{count:,} values"),
}


def counted(count: int, noun: str) -> str:
    """Such as "1 day" and "1,200 days"."""
    return COUNTED_NOUNS[noun](count)
