"""A message as each service needs it, so that a post's words stay words: no mention, no link, no line of their own."""

import html
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from django.conf import settings
from django.utils.text import Truncator

from ranking.inbox.models import Item
from twitrank.core.translation import gettext

_LONGEST_SUBJECT = 150
_LONGEST_LINE = 500
_JOINER = "\N{WORD JOINER}"  # invisible
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")  # with those that turn text around
# Slack's <!channel> and <url|label>, and the <at> of Teams and Feishu.
_TAG_START = re.compile(r"<(?=[!@#/A-Za-z])")
_BROADCAST = re.compile(r"@(?=(?:channel|here|everyone|group|all|room)\b|所有人)", re.IGNORECASE)
_TELEGRAM_ACTION = re.compile(r"(@|(?<![\w/:<])/)(?=[A-Za-z])")  # it makes a mention or a command of these by itself


class Paragraph(NamedTuple):
    lines: list[str]
    link: str


class Letter(NamedTuple):
    """Its title and its lines are each one line of plain text."""

    title: str
    paragraphs: list[Paragraph]
    link: str = ""

    @classmethod
    def of(cls, title: str, items: Sequence[Item], path: str = "") -> "Letter":
        paragraphs = [
            Paragraph([line for line in map(one_line, (item.text, item.detail)) if line], _link(item.path))
            for item in items
        ]
        return cls(one_line(title), paragraphs, _link(path))

    def within(self, length: int) -> "Letter":
        """As many paragraphs as fit in about so many characters, and a line on the rest."""
        for kept, paragraph in enumerate(self.paragraphs):
            length -= sum(map(len, paragraph.lines)) + len(paragraph.link) + 4
            if length < 0 and kept:
                rest = Paragraph(
                    [gettext("And {count:,} more.", count=len(self.paragraphs) - kept)], self.link or _link("/")
                )
                return self._replace(paragraphs=[*self.paragraphs[:kept], rest])
        return self

    def body(self, escape: Callable[[str], str] = str) -> str:
        parts = ([*map(escape, lines), link] for lines, link in self.paragraphs)
        return "\n\n".join("\n".join(filter(None, part)) for part in parts)

    @property
    def subject(self) -> str:
        """Mail programs would decode =?…?= into any other text."""
        [first, *others] = self.paragraphs
        subject = self.title if others or not first.lines else f"{self.title}: {first.lines[0]}"
        return Truncator(subject).chars(_LONGEST_SUBJECT).replace("=?", "= ?")


def one_line(text: str) -> str:
    return Truncator(" ".join(_CONTROLS.sub(" ", text[: _LONGEST_LINE * 4]).split())).chars(_LONGEST_LINE)


def _link(path: str) -> str:
    return path and settings.BASE_URL + path


def inert(text: str) -> str:
    """Without what a chat service would act on. Feishu has no escapes, and a webhook may lead to any service."""
    text = _BROADCAST.sub(f"@{_JOINER}", _TAG_START.sub("‹", text))
    return text.replace("](", "] (").replace("{{", f"{{{_JOINER}{{")


def for_slack(text: str) -> str:
    return html.escape(inert(text), quote=False)


def for_telegram(text: str) -> str:
    return html.escape(_TELEGRAM_ACTION.sub(rf"\1{_JOINER}", text), quote=False)


def teams_card(letter: Letter) -> dict[str, Any]:
    """Apprise's own card has text blocks, which Teams reads as Markdown. It does not read text runs so."""
    blocks = [_text_run(inert(letter.title), weight="Bolder", size="Medium")]
    for lines, link in letter.paragraphs:
        runs = [_text_run(inert(line)) for line in lines]
        if link:
            runs.append(_text_run(link, color="Accent", selectAction={"type": "Action.OpenUrl", "url": link}))
        blocks += [run | {"spacing": "None" if number else "Medium"} for number, run in enumerate(runs)]
    card = {"type": "AdaptiveCard", "version": "1.4", "body": blocks, "msteams": {"width": "full"}}
    return {
        "type": "message",
        "attachments": [
            {"contentType": "application/vnd.microsoft.card.adaptive", "contentUrl": None, "content": card}
        ],
    }


def _text_run(text: str, **style: Any) -> dict[str, Any]:
    return {"type": "RichTextBlock", "inlines": [{"type": "TextRun", "text": text, **style}]}
