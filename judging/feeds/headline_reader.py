"""Reads a file of headlines: a saved feed, a table, or one a line. The content decides which."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from judging.feeds.item import LONGEST_TITLE, Item
from twitrank.core.errors import UserError
from twitrank.core.http import SIZE_LIMIT
from twitrank.core.translation import gettext
from twitrank.files.grids import DELIMITERS, sample_rows
from twitrank.files.json_values import Json, json_objects, looks_like_json
from twitrank.files.problems import BadRow, OtherContent
from twitrank.files.reading import Reading
from twitrank.files.tables import RawRow, column_key, describe_header, object_row, read_table, table_rows, text_head
from twitrank.files.text_files import UNDECODABLE, UNDECODABLE_CAUSE, lines_of, open_bytes, open_text
from twitrank.text.unicode import clean_text

if TYPE_CHECKING:
    from judging.feeds.parser import Document

_NAMES = ("headlines", "headline_text", "title", "titles", "news_title", "article_title", "webTitle", "headline.main")
_COLUMN = {"headline": [*_NAMES, "标题", "新闻标题", "text"]}
_KEYS = {column_key(name) for name in ("headline", *_COLUMN["headline"])}
_MARKUP = re.compile(r"\s*<(?:[?!]|(?:\w+:)?(?:rss|feed|rdf|urlset|sitemapindex|opml|html)\b)", re.IGNORECASE)
_JSON_FEED = re.compile(r'"version"\s*:\s*"https?:\\?/\\?/jsonfeed\.org')
_LINES_SAMPLED = 30
_DEEPEST_LIST = 3


class HeadlineFile:
    """Iterating gives each headline, and a BadRow for each line that is left out."""

    def __init__(self, path: Path, reading: Reading) -> None:
        self.path, self.reading = path, reading
        self._head = text_head(path)
        self.feed = self._read_feed() if _MARKUP.match(self._head) or _JSON_FEED.search(self._head) else None

    def __iter__(self) -> Iterator[Item | BadRow]:
        if self.feed:
            self.reading.add_layout(self.path.name, gettext("a saved feed"), {})
            yield from self.feed.items
        elif not self._head or looks_like_json(self._head) or self._is_table():
            yield from self._table_rows()
        else:
            self.reading.add_layout(self.path.name, gettext("one headline a line"), {})
            yield from self._lines()

    def _read_feed(self) -> "Document":
        from judging.feeds.parser import parse_feed

        with open_bytes(self.path) as stream:
            body = stream.read(SIZE_LIMIT + 1)
        if len(body) > SIZE_LIMIT:
            raise UserError(
                gettext(
                    "{name} is over the limit of {limit:g} MB for a feed.",
                    name=self.path.name,
                    limit=SIZE_LIMIT / 1000000.0,
                )
            )
        try:
            document = parse_feed(body)
        except UserError as error:
            raise OtherContent(self.path.name, str(error)) from error
        if document.sitemaps:
            raise OtherContent(self.path.name, gettext("it only lists other sitemaps; add its address under Headlines"))
        for item in document.items:
            item.outlet = item.outlet or document.title[:100]
        return document

    def _is_table(self) -> bool:
        """Raises if it is one without a column of headlines, whose whole rows would be taken for them."""
        samples = {each: [cells for _, cells in sample_rows(self._head, each, _LINES_SAMPLED)] for each in DELIMITERS}
        samples = {each: [cells for cells in rows if any(cells)] for each, rows in samples.items()}
        if any(column_key(cell[:50]) in _KEYS for rows in samples.values() for cells in rows[:5] for cell in cells):
            return True
        for delimiter, rows in samples.items():
            # In a sentence a space follows the comma, and a comma between digits parts no cells.
            has_cells = re.search(rf"(?:\D[{delimiter}]|[{delimiter}](?=\D))(?! )|\t", self._head.partition("\n")[0])
            if len(rows) > 1 and len(rows[0]) > 1 and len(set(map(len, rows))) == 1 and has_cells:
                found = describe_header(tuple(rows[0]))
                raise OtherContent(
                    self.path.name,
                    gettext("it has no column 'headline' or 'title'; its first row is {found}", found=found),
                )
        return False

    def _table_rows(self) -> Iterator[Item | BadRow]:
        if looks_like_json(self._head):
            rows = table_rows(self._listed_objects(), self.path.name, _COLUMN, ["headline"], self.reading)
        else:
            rows = read_table(self.path, _COLUMN, ["headline"], self.reading)
        for row in rows:
            yield from [row] if isinstance(row, BadRow) else _checked(row.line, row["headline"])

    def _listed_objects(self) -> Iterator[RawRow | BadRow]:
        with open_text(self.path) as text:
            for item in json_objects(text, self.path.name):
                if isinstance(item, BadRow):
                    yield item
                else:
                    yield from (object_row(item[0], each) for each in _articles(item[1]) or [item[1]])

    def _lines(self) -> Iterator[Item | BadRow]:
        with open_text(self.path) as text:
            for number, line in enumerate(lines_of(text, self.path.name), 1):
                cell = line.strip()
                if cell.startswith(("# ", "```")):  # a comment or a code fence, where "#flood …" is a headline
                    continue
                is_quoted = len(cell) > 2 and cell[0] == cell[-1] == '"' and '"' not in cell[1:-1].replace('""', "")
                yield from _checked(number, cell[1:-1].replace('""', '"') if is_quoted else line)


def _articles(value: Json, depth: int = 0) -> list[Json]:
    """The list of articles inside a news API's reply. An object with a title is an article itself."""
    if any(column_key(key) in _KEYS for key in value) and not value.keys() & {"articles", "items"}:
        return []
    for inner in value.values():
        if isinstance(inner, list) and (objects := [each for each in inner if isinstance(each, dict)]):
            if any(column_key(key) in _KEYS for key in objects[0]):
                return objects
        elif isinstance(inner, dict) and depth < _DEEPEST_LIST and (found := _articles(inner, depth + 1)):
            return found
    return []


def _checked(number: int, line: str) -> Iterator[Item | BadRow]:
    text = " ".join(clean_text(line).replace("\ufeff", "").split())
    if UNDECODABLE in line:
        yield BadRow(number, UNDECODABLE_CAUSE)
    elif len(text) > LONGEST_TITLE:
        yield BadRow(
            number,
            gettext("it is longer than {longest_title} characters, so it is no headline", longest_title=LONGEST_TITLE),
        )
    elif any(map(str.isalpha, text)):
        yield Item(text)
