"""A briefing as text, Markdown or HTML. In each, a post's words stay words."""

import re
from collections.abc import Callable, Iterator
from datetime import datetime
from typing import NamedTuple
from urllib.parse import quote

from django.template.loader import render_to_string
from django.utils import timezone

from ranking.beats.briefings.contents import Briefing, Line
from ranking.inbox.transport.wording import one_line

_MARKDOWN_SIGN = re.compile(r"[\\`*_{}\[\]<>#|~&$@]|(?<=\w):(?=//)|(?<=www)\.|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")


class Format(NamedTuple):
    label: str
    content_type: str
    write: Callable[[Briefing, str], str]  # takes the site's address too


def as_text(briefing: Briefing, site: str) -> str:
    blocks = [f"{one_line(briefing.title)}\n{_time(briefing.made_at)}"]
    for number, section in enumerate(briefing.sections, 1):
        head, *details = _text_lines(section.head)
        for line in section.developments:
            first, *others = _text_lines(line)
            details += [f"- {first}", *(f"  {each}" for each in others)]
        blocks.append("\n   ".join([f"{number}. {head}", *details, f"More: {site}{section.path}"]))
    return "\n\n".join(blocks) + "\n"


def _text_lines(line: Line) -> Iterator[str]:
    yield one_line(line.marked_text)
    yield " · ".join(filter(None, [_source(line), line.original]))
    if line.grounds:
        yield " ".join([_grounds(line), *line.grounds.evidence.split()])


def as_markdown(briefing: Briefing, site: str) -> str:
    blocks = [f"# {_escaped(briefing.title)}", _time(briefing.made_at)]
    for section in briefing.sections:
        blocks.append(f"## {_link(section.head.marked_text, site + section.path)}")
        blocks.append(_markdown_details(section.head))
        listed = (f"- {_escaped(line.marked_text)} — {_markdown_details(line)}" for line in section.developments)
        blocks.append("\n".join(listed))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _markdown_details(line: Line) -> str:
    parts = [_escaped(_source(line))]
    if line.original:
        parts.append(_link("Original", line.original))
    if line.grounds:
        parts += [_escaped(_grounds(line)), *(_link(host, link) for link, host in line.grounds.evidence_links)]
    return " · ".join(parts)


def _escaped(text: str) -> str:
    return _MARKDOWN_SIGN.sub(r"\\\g<0>", one_line(text))


def _link(text: str, address: str) -> str:
    return f"[{_escaped(text)}]({quote(address, safe='%/:?=&#@+,;~')})"


def as_html(briefing: Briefing, site: str) -> str:
    page = render_to_string("beats/briefing/file.html", {"briefing": briefing, "site": site})
    return "".join(line for line in page.splitlines(keepends=True) if line.strip())


def _source(line: Line) -> str:
    return one_line(f"{line.sources}, {_time(line.at)}" if line.at else line.sources)


def _grounds(line: Line) -> str:
    assert line.grounds
    editor, made_at = line.grounds.editor, line.grounds.made_at
    by = f" by {editor}, {_time(made_at)}" if editor and made_at else ""
    return " ".join(f"Marked {line.mark}{by}. {line.grounds.remark}".split())


def _time(when: datetime) -> str:
    local = timezone.localtime(when)
    return f"{local.day} {local:%b %Y, %H:%M %Z}"


FORMATS = {
    "txt": Format("Text", "text/plain; charset=utf-8", as_text),
    "md": Format("Markdown", "text/markdown; charset=utf-8", as_markdown),
    "html": Format("HTML", "text/html; charset=utf-8", as_html),
}
