"""The words and links of a post that is written in HTML, as Mastodon's and Weibo's are."""

import re
from html.parser import HTMLParser

_COMMENT_OR_STRAY_BRACKET = re.compile(r"""<!--[^<>]*-->|(<)(?!/?[A-Za-z](?:[^<>"']|"[^<"]*"|'[^<']*')*+>)""")
_TAG_WITH_ATTRIBUTES = re.compile(r"<(?:a|span|img|div|p)\s+[\w-]+\s*=[^<>]*>|<br />")
_QUOTE_FALLBACK = "quote-inline"  # the class of "RE: <link>", which Mastodon writes for apps that show no quotes


def is_paragraphs(text: str) -> bool:
    return text.startswith(("<p>", "<p ")) and text.endswith("</p>")


def is_html(text: str) -> bool:
    """Whether a program wrote its tags. A person who mentions <b> or <br> in a post writes no attributes."""
    return "<" in text and (is_paragraphs(text) or _TAG_WITH_ATTRIBUTES.search(text) is not None)


class HtmlText(HTMLParser):
    """The text and outside links of a post. A link is split over spans, so only blocks and breaks part words."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.links: list[str] = []
        self._pieces: list[str] = []
        self._skipped: list[str] = []  # the tag of the element that is being passed over, once for each level of it
        # HTMLParser reads to the end of the text for each tag that is never closed, so those are made text first.
        self.feed(_COMMENT_OR_STRAY_BRACKET.sub(lambda found: "&lt;" if found[1] else "", html))
        self.close()
        self.text = "".join(self._pieces).strip()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        found = dict(attrs)
        if self._skipped:
            self._skipped += [tag] if tag == self._skipped[0] else []
        elif tag in ("p", "span", "div") and _QUOTE_FALLBACK in (found.get("class") or "").split():
            self._skipped = [tag]
        elif tag in ("br", "li"):
            self._pieces.append("\n")
        elif tag in ("p", "blockquote", "pre", "h1", "h2", "h3"):
            self._pieces.append("\n\n")
        elif tag == "img" and (name := found.get("alt") or "").startswith("["):  # Weibo's emoji, such as [心]
            self._pieces.append(name)
        elif tag == "a":
            marks = f"{found.get('class')} {found.get('rel')}".split()
            if (address := found.get("href")) and not {"mention", "hashtag", "tag"}.intersection(marks):
                self.links.append(address)

    def handle_endtag(self, tag: str) -> None:
        if self._skipped and tag == self._skipped[0]:
            self._skipped.pop()

    def handle_data(self, data: str) -> None:
        if not self._skipped:
            self._pieces.append(data)
