"""Whatever a file holds, a reader gives records, bad rows or a UserError, and never another exception."""

import io
import json
from contextlib import suppress

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.platforms.x.test_files import status, web_post, zeeschuimer
from tests.posts.formats.helpers import csv_text, save
from twitrank.core.errors import UserError
from twitrank.files import dates, values
from twitrank.files.problems import BadRow
from twitrank.files.spreadsheet import write_csv
from twitrank.files.tables import read_table
from twitrank.platforms.records import PostRecord
from twitrank.posts.formats import read_posts
from twitrank.posts.formats.column_names import OWN_COLUMNS

bounded = settings(
    max_examples=150, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
cells = st.text("0123456789-/:.,+eE TZ万k'\"=@\n\tx<U>年", max_size=24) | st.text(max_size=8)
scalars = st.none() | st.booleans() | st.integers() | st.floats() | cells
json_values = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(cells, inner, max_size=2), max_leaves=4
)

SHAPES = [
    status(retweeted_status=status(), entities={"urls": [{"expanded_url": "https://example.org"}]}),
    zeeschuimer(web_post({"legacy": {"screen_name": "wire_desk"}})),
    {
        "data": [{"id": "5", "text": "a", "author_id": "9", "public_metrics": {"like_count": 1}}],
        "includes": {"users": []},
    },
    {
        "uri": "at://did:plc:a/app.bsky.feed.post/1",
        "author": {"did": "did:plc:a"},
        "record": {"text": "a"},
        "likeCount": 1,
    },
    {"uri": "https://example.org/1", "content": "<p>a</p>", "visibility": "public", "account": {"acct": "wire_desk"}},
    {"user": {"id": "77", "nickname": "a", "weibo_num": 1}, "weibo": [{"id": "a", "content": "a", "up_num": 1}]},
    {"id": "5", "text": "a", "created_at": "2024-03-25", "likes": 1},
]


def read_all(path):
    items = []
    with suppress(UserError):
        items.extend(read_posts(path))
    for item in items:
        if isinstance(item, PostRecord):
            assert isinstance(item.text, str) and isinstance(item.id, str)
            assert item.created_at is None or item.created_at.tzinfo
            assert item.likes is None or 0 <= item.likes <= values.MAX_COUNT
        elif isinstance(item, BadRow):
            assert item.cause
    return items


def with_one_value_replaced(data, value):
    if not isinstance(value, dict | list) or not value or data.draw(st.integers(0, 5)) == 0:
        return data.draw(json_values)
    key = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    changed = value.copy()
    changed[key] = with_one_value_replaced(data, value[key])
    return changed


@bounded
@given(data=st.data())
def test_a_malformed_object_never_costs_the_next_line(tmp_path, data):
    broken = with_one_value_replaced(data, data.draw(st.sampled_from(SHAPES)))
    items = read_all(save(tmp_path, f'{{"text": "first"}}\n{json.dumps(broken)}\n{{"text": "last"}}\n'))
    assert items[-1].text == "last"


@bounded
@given(data=st.data())
def test_every_row_is_accounted_for(tmp_path, data):
    others = [
        "url",
        "user",
        "tweet_id",
        "bid",
        "date",
        "time",
        "timezone",
        "retweet",
        "urls",
        "name",
        "referenced_tweets",
    ]
    header = list(dict.fromkeys(["text", *data.draw(st.lists(st.sampled_from([*OWN_COLUMNS, *others]), max_size=12))]))
    rows = data.draw(st.lists(st.dictionaries(st.sampled_from(header), cells, max_size=3), min_size=1, max_size=3))
    content = csv_text([*header, "filler"], *([*(row.get(name, "1") for name in header), "x"] for row in rows))
    assert len(read_all(save(tmp_path, content))) == len(rows)


@bounded
@given(
    start=st.sampled_from(
        [b"", b"id,text\n", b'{"text": "', b"\xff\xfe", b"\x1f\x8b", b"PK\x03\x04", b"window.YTD.tweets.part0 = ["]
    ),
    pieces=st.lists(
        st.binary(max_size=6) | st.sampled_from([b'"', b"\n", b"\r", b",", b"{", b"}", b"[", b"text"]), max_size=30
    ),
)
def test_any_bytes_give_records_or_a_plain_refusal(tmp_path, start, pieces):
    content = start + b"".join(pieces)
    assert len(read_all(save(tmp_path, content))) <= len(content)


@bounded
@given(cell=cells)
def test_a_value_is_read_or_refused_with_its_cause(cell):
    for parse in (values.parse_count, values.parse_id, values.parse_flag, dates.parse_time):
        try:
            parse(cell)
        except ValueError as error:
            assert str(error).startswith(("'", '"'))


@bounded
@given(notes=st.lists(cells.map(lambda cell: cell.replace("\0", "").strip()), min_size=1, max_size=5))
def test_the_reader_undoes_exactly_what_the_writer_does(tmp_path, notes):
    out = io.StringIO()
    write_csv(out, ["number", "note"], enumerate(notes))
    assert [row["note"] for row in read_table(save(tmp_path, out.getvalue()), ["number", "note"])] == notes
