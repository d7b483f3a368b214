import bz2
import gzip
import io
import lzma
from datetime import datetime

import openpyxl
import pytest

from tests.posts.formats.helpers import csv_text, save
from twitrank.core.errors import UserError
from twitrank.files import limits
from twitrank.files.problems import BadRow
from twitrank.files.spreadsheet import write_csv
from twitrank.files.tables import read_table

ROWS = [["post_id", "note"], ["1", '武汉发生地震，"震感"明显; 居民已经撤离'], ["2", "two\nlines, one cell"]]
CLEAN = csv_text(*ROWS)


def table(path):
    rows = read_table(path, {"post_id": ["docid"], "note": []}, required=["post_id"])
    return [row if isinstance(row, BadRow) else [row["post_id"], row["note"]] for row in rows]


SAVED_AS = {
    "semicolons": csv_text(*ROWS, delimiter=";"),
    "tabs": csv_text(*ROWS, delimiter="\t"),
    "old Mac line ends": CLEAN.replace("\r\n", "\r"),
    "a title above": "Export of 3 March\n\n" + CLEAN,
    "a separator hint": "sep=;\n" + csv_text(*ROWS, delimiter=";"),
    "another spelling": CLEAN.replace("post_id,note", "DocID, Note "),
    "empty rows": CLEAN.replace("\r\n", "\r\n,\r\n  \r\n"),
    "a repeated header": csv_text(*ROWS[:2]) + "\ufeff" + csv_text(ROWS[0], ROWS[2]),
    "a separator after each row": csv_text(ROWS[0], *([*row, ""] for row in ROWS[1:])),
    "a separator after the header": csv_text([*ROWS[0], ""], *ROWS[1:]),
    "a code fence": f"```csv\n{CLEAN}```\n",
    "a NUL": CLEAN.replace("cell", "cell\0"),
    "a byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "GB18030": CLEAN.encode("gb18030"),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode("utf-16")),
    "xz": lzma.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, way):
    assert table(save(tmp_path, SAVED_AS[way])) == ROWS[1:]


def test_a_workbook_is_read_from_every_sheet_that_fits(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["About this export"])
    for title, row in (("March", [7, datetime(2024, 3, 1, 9)]), ("April", ["0012"])):  # noqa: DTZ001
        sheet = workbook.create_sheet(title)
        for cells in (["Grades"], [], [None, *ROWS[0]], [None, *row]):
            sheet.append(cells)
    workbook.save(tmp_path / "book.xlsx")
    assert table(tmp_path / "book.xlsx") == [["7", "2024-03-01 09:00:00"], ["0012", ""]]


def test_a_row_that_does_not_fit_its_header_is_reported_with_its_line(tmp_path):
    rows = table(save(tmp_path, 'post_id,note\n1,"a\nb"\n2,with, a comma\n3\n4,fine\n5,fine\n'))
    assert rows[1:3] == [
        BadRow(4, "it has 3 cells where the header has 2"),
        BadRow(5, "it has 1 cells where the header has 2"),
    ]
    assert rows[3] == ["4", "fine"]


def test_an_unclosed_quote_does_not_swallow_the_rows_after_it(tmp_path):
    rows = table(save(tmp_path, 'post_id,note\n1,"open\n2,plain\n3,"quoted, well"\n4,"open at the end\n5,last\n'))
    assert [row.line if isinstance(row, BadRow) else row[0] for row in rows] == [2, "2", "3", 5, "5"]


def test_quotes_in_a_tab_separated_file_that_does_not_quote_are_text(tmp_path):
    assert table(save(tmp_path, 'post_id\tnote\n1\t"Run," she said\n')) == [["1", '"Run," she said']]


@pytest.mark.parametrize(
    ("note", "encoding"), [("“Café” in Zürich", "cp1252"), ("颱風登陸後，政府宣布學校停課", "big5")]
)
def test_a_file_in_the_encoding_that_excel_saves_is_read(tmp_path, note, encoding):
    assert table(save(tmp_path, f"post_id,note\n1,{note}\n".encode(encoding))) == [["1", note]]


def test_utf8_that_begins_with_a_long_stretch_of_ascii_is_utf8(tmp_path):
    content = "post_id,note\n" + "1,a plain row of text\n" * 20_000 + "2,“naïve”\n"
    assert table(save(tmp_path, content))[-1] == ["2", "“naïve”"]


def test_a_row_in_another_encoding_is_reported_and_never_garbled(tmp_path):
    mixed = "post_id,note\n1,café in Zürich\n".encode("cp1252") + "2,“naïve” 🔥\n".encode()
    bad, good = table(save(tmp_path, mixed))
    assert (bad.line, good) == (2, ["2", "“naïve” 🔥"])
    assert "save the file as UTF-8" in bad.cause


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_half_an_emoji_in_the_bytes_costs_only_its_row(tmp_path, encoding):
    bad, good = table(save(tmp_path, "post_id,note\n1,cut \ud83d\n2,地震 🔥\n".encode(encoding, "surrogatepass")))
    assert (bad.line, good) == (2, ["2", "地震 🔥"])


def test_utf8_that_starts_late_in_a_file_is_still_utf8(tmp_path):
    assert table(save(tmp_path, "post_id,note\n" + "1,plain\n" * 40_000 + "2,地震\n"))[-1] == ["2", "地震"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "it is empty"),
        ("id,note\n1,a\n", "no column 'post_id'; its columns are 'id', 'note'"),
        ("Just one line", "no table"),
        (CLEAN.encode("utf-16-le"), "without a byte-order mark"),
        (f"{CLEAN}3,\ud83d\n".encode("utf-16", "surrogatepass"), "UTF-16 that is damaged"),
        (b"%PDF-1.7\n" + bytes(range(256)), "not a text file"),
        (gzip.compress(CLEAN.encode())[:-12], "damaged or cut off"),
    ],
)
def test_a_file_that_cannot_be_read_names_itself_and_the_cause(tmp_path, content, cause):
    with pytest.raises(UserError, match=f"posts.csv: .*{cause}"):
        table(save(tmp_path, content))


@pytest.mark.parametrize(
    ("limit", "content", "cause"),
    [
        ("MAX_LINE", "post_id\n" + "x" * 2000, "a line of more than 1,000"),
        ("MAX_EMPTY_LINES", "post_id\n" + "\n" * 2000, "1,000 empty lines"),
        ("MAX_COLUMNS", "post_id" + ",x" * 2000, "1,000 columns"),
        ("MAX_UNPACKED", gzip.compress(b"post_id\n" + b"1\n" * 2000), "unpacks to more than"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_input_past_a_limit_is_refused(tmp_path, monkeypatch, limit, content, cause):
    monkeypatch.setattr(limits, limit, 1000)
    with pytest.raises(UserError, match=cause):
        table(save(tmp_path, content))


def test_written_cells_neither_run_nor_round_in_a_spreadsheet():
    out = io.StringIO()
    write_csv(out, ["a"], [["=1+1", "@name", "-x", "1385699512715522051", "007", -2, True, None]])
    assert out.getvalue() == "\ufeffa\r\n'=1+1,'@name,'-x,1385699512715522051\t,007\t,-2,true,\r\n"


def test_an_apostrophe_is_text_in_a_file_that_guards_nothing(tmp_path):
    assert table(save(tmp_path, "post_id,note\n1,'@desk said so'\n2,@desk hello\n"))[0] == ["1", "'@desk said so'"]
