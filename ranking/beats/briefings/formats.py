"""A briefing as text, Markdown or HTML. In each, a post's words stay words."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple
from urllib.parse import quote

from django.template.loader import render_to_string

from ranking.beats.briefings.contents import Briefing, Line
from ranking.inbox.transport.wording import one_line
from twitrank.core.times import local_time
from twitrank.core.translation import gettext, gettext_lazy

_MARKDOWN_SIGN = re.compile(r"[\\`*_{}\[\]<>#|~&$@]|(?<=\w):(?=//)|(?<=www)\.|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")


class Format(NamedTuple):
    label: str
    content_type: str
    write: Callable[[Briefing, str], str]  # takes the site's address too


def as_text(briefing: Briefing, site: str) -> str:
    blocks = [f"{one_line(briefing.title)}\n{local_time(briefing.made_at)}"]
    for number, section in enumerate(briefing.sections, 1):
        head, *details = _text_lines(section.head)
        for line in section.developments:
            first, *others = _text_lines(line)
            details += [f"- {first}", *(f"  {each}" for each in others)]
        blocks.append(
            "\n   ".join([f"{number}. {head}", *details, gettext("More: {site}{path}", site=site, path=section.path)])
        )
    return "\n\n".join(blocks) + "\n"


def _text_lines(line: Line) -> Iterator[str]:
    yield one_line(line.marked_text)
    yield " · ".join(filter(None, [_source(line), line.original]))
    if line.grounds:
        yield " ".join([_grounds(line), *line.grounds.evidence.split()])


def as_markdown(briefing: Briefing, site: str) -> str:
    blocks = [f"# {_escaped(briefing.title)}", local_time(briefing.made_at)]
    for section in briefing.sections:
        blocks.append(f"## {_link(section.head.marked_text, site + section.path)}")
        blocks.append(_markdown_details(section.head))
        listed = (f"- {_escaped(line.marked_text)} — {_markdown_details(line)}" for line in section.developments)
        blocks.append("\n".join(listed))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _markdown_details(line: Line) -> str:
    parts = [_escaped(_source(line))]
    if line.original:
        parts.append(_link(gettext("Original"), line.original))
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
    return one_line(f"{line.sources}, {local_time(line.at)}" if line.at else line.sources)


def _grounds(line: Line) -> str:
    assert line.grounds
    editor, made_at, mark = line.grounds.editor, line.grounds.made_at, line.mark_word
    if editor and made_at:
        marked = gettext("Marked {mark} by {editor}, {time}.", mark=mark, editor=editor, time=local_time(made_at))
    else:
        marked = gettext("Marked {mark}.", mark=mark)
    return " ".join(f"{marked} {line.grounds.remark}".split())


FORMATS = {
    "txt": Format(gettext_lazy("Text"), "text/plain; charset=utf-8", as_text),
    "md": Format("Markdown", "text/markdown; charset=utf-8", as_markdown),
    "html": Format("HTML", "text/html; charset=utf-8", as_html),
}
