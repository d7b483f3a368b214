import gzip
import json

import pytest

from judging.exchange import runs
from judging.exchange.runs import read_runs
from twitrank.core.errors import UserError

LINES = [("7", "a", 1, 2.5), ("7", "b", 2, -0.5), ("8", "34952194402811904", 1, 1e-05)]


def trec(line="{0} Q0 {1} {2} {3} mine", header=""):
    return header + "".join(f"{line.format(*cells)}\n" for cells in LINES)


SAVED = {
    "plain": trec(),
    "tabs and Windows": "\ufeff" + trec().replace(" ", "\t").replace("\n", "\r\n"),
    "padded, with comments": trec("  {0}   0  {1} {2}  {3}  my run \n", "# BM25, k1=0.9\n"),
    "gzip": gzip.compress(trec().encode()),
    "UTF-16": trec().encode("utf-16"),
    "no tag": trec("{0} Q0 {1} {2} {3}"),
    "another iteration": trec("{0} iter {1} {2} {3} mine"),
    "a header": trec(header="qid Q0 docno rank score tag\n"),
    "commas": trec().replace(" ", ",") + ",,,,,\n",
    "quoted": trec('"{0}","Q0","{1}","{2}","{3}","my run"'),
    "a German spreadsheet": trec().replace(" ", ";").replace(".", ","),
    "MS MARCO": trec("{0}\t{1}\t{2}"),
    "PyTerrier": trec("0,{0},99,{1},{2},{3},flood", ",qid,docid,docno,rank,score,query\n"),
    "ranks under a title": trec("{1};{0};{2}", "Our results\n\nPost ID;Query ID;Rank\n"),
    "ranx": json.dumps({"6": {}, "7": {"b": -0.5, "a": 2.5}, "8": {"34952194402811904": 1}}, indent=2),
    "JSON Lines": trec('{{"query_id": {0}, "doc_id": "{1}", "score": {3}}}'),
}


@pytest.fixture
def read(tmp_path):
    def ids_by_query(content):
        (path := tmp_path / "mine.run").write_bytes(content if isinstance(content, bytes) else content.encode())
        return [
            {code: [each.post_id for each in ranking] for code, ranking in run.items()}
            for run in read_runs(path).values()
        ]

    return ids_by_query


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_run_reads_the_same_however_it_was_saved(read, content):
    assert read(content) == [{"7": ["a", "b"], "8": ["34952194402811904"]}]


def test_the_score_decides_and_then_the_higher_id_as_text(read):
    assert read("1 Q0 10 1 1 t\n1 Q0 9 2 1 t\n1 Q0 2 3 1.5 t\n") == [{"1": ["2", "9", "10"]}]


def test_tags_tell_the_runs_of_one_file_apart(read):
    assert read("1 Q0 a 1 1 first\n1 Q0 b 1 1 second\n") == [{"1": ["a"]}, {"1": ["b"]}]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no ranked posts"),
        ("1 0 a 2\n", "line 1: it has 4 columns"),
        ("1 Q0 a 1 1 t\n1 Q0 b 2 nan t\n", "line 2: the score 'nan' is not a number"),
        ("1 Q0 3.49522E+16 1 1 t\n", "rounded by a spreadsheet"),
        ("".join(f"1 Q0 3495219440281{n}1000 1 1 t\n" for n in range(5)), "rounded by a spreadsheet"),
        ("1;Q0;a;1;12.345.678;t\n", "regrouped"),
        ("qid,docno\n1,a\n", "the score '' is not a number"),
        ('{"1": {"a": 1}', "not JSON"),
    ],
)
def test_what_is_no_run_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(UserError, match=cause):
        read(content)


def test_a_run_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(runs, "MOST_LINES", 2)
    with pytest.raises(UserError, match="more than 2 lines"):
        read(trec())
