import io
import json

import pytest

from twitrank.core.errors import UserError
from twitrank.files import json_values, limits
from twitrank.files.problems import BadRow

OBJECTS = [{"n": number, "inner": {"list": [{"text": "a } in text"}]}} for number in range(3)]


def scan(text):
    return list(json_values.json_objects(io.StringIO(text, newline=""), "file.json"))


@pytest.mark.parametrize("chunk", [7, 1 << 17])
@pytest.mark.parametrize(
    "text",
    [
        "".join(json.dumps(each) + "\r\n" for each in OBJECTS),
        json.dumps(OBJECTS),
        json.dumps(OBJECTS, indent=2),
        "".join(json.dumps(each, indent=1) for each in OBJECTS),
        "// exported today\n" + json.dumps(OBJECTS),
        "window.YTD.tweets.part0 = " + json.dumps(OBJECTS, indent=2),
    ],
    ids=["lines", "array", "indented", "one after another", "comment", "X archive"],
)
def test_objects_are_found_wherever_the_reads_end(monkeypatch, text, chunk):
    monkeypatch.setattr(json_values, "_CHUNK", chunk)
    assert [value for _, value in scan(text)] == OBJECTS


def test_a_broken_line_costs_only_itself():
    items = scan('{"n": 1}\n{"n": \n{"n": 3}\nnonsense\n7\n{"n": 6}\n{"n": "cut')
    assert [item.line for item in items if isinstance(item, BadRow)] == [2, 4, 5, 7]
    assert [item for item in items if not isinstance(item, BadRow)] == [(1, {"n": 1}), (3, {"n": 3}), (6, {"n": 6})]


def test_after_a_broken_element_its_inner_objects_are_not_taken_for_rows():
    first, *rest = scan(json.dumps(OBJECTS, indent=2).replace('"n": 0', '"n": oops'))
    assert first.line == 2
    assert [value for _, value in rest] == OBJECTS[1:]


def test_deep_nesting_is_a_bad_row():
    deep, good = scan('{"a":' * 100_000 + '\n{"n": 1}\n')
    assert "nested" in deep.cause
    assert good == (2, {"n": 1})


def test_one_huge_document_streams_item_by_item(monkeypatch):
    monkeypatch.setattr(limits, "MAX_LINE", 500)
    items = scan(json.dumps({"user": {"id": 1}, "weibo": [{"n": number} for number in range(200)]}))
    assert [value for _, value in items] == [{"user": {"id": 1}, "weibo": [{"n": number}]} for number in range(200)]


def test_one_huge_value_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_LINE", 500)
    with pytest.raises(UserError, match="over 500 characters"):
        scan(json.dumps({"text": "x" * 2000}))
