import pytest

from tests.factories import make_posts
from twitrank.text.sameness import Relation, Statement
from twitrank.text.tokens import token_string

REPORT = "Ferry sinks off Karsholm harbour, 12 dead and 3 missing as the bridge is closed to traffic"
CHINESE = "江城大桥发生坍塌事故，已致12人死亡，救援正在进行"


@pytest.mark.parametrize(
    ("leader", "other", "relation"),
    [
        (REPORT, f"RT @wire: {REPORT} https://t.co/x via @desk", Relation.SAME),
        (REPORT, f"BREAKING: {REPORT} #news", Relation.SAME),
        (REPORT, f"RT @wire: {REPORT[:-10]}…", Relation.SAME),
        (REPORT, REPORT.replace("12", "15"), Relation.VARIANT),
        (REPORT, REPORT.replace("12", "fifteen"), Relation.VARIANT),
        (REPORT, REPORT.replace("12 dead and 3", "3 dead and 12"), Relation.VARIANT),
        (REPORT, REPORT.replace("closed", "reopened"), Relation.VARIANT),
        (REPORT, REPORT.replace("Karsholm", "Velmora"), Relation.VARIANT),
        (REPORT, REPORT.replace("is closed", "is not closed"), Relation.OTHER),
        (REPORT, f"Police deny it: {REPORT}", Relation.OTHER),
        (REPORT, "Divers search the ferry wreck", Relation.OTHER),
        ("The dam has not burst", "RT @wire: The dam has burst…", Relation.OTHER),
        (CHINESE, f"快讯：{CHINESE}", Relation.SAME),
        (CHINESE, CHINESE.replace("12", "15"), Relation.VARIANT),
        (CHINESE.replace("12", "三"), CHINESE.replace("12", "五"), Relation.VARIANT),
        (CHINESE, f"辟谣：{CHINESE}", Relation.OTHER),
    ],
)
def test_a_figure_a_changed_word_or_a_denial_is_never_the_same(leader, other, relation):
    assert Statement(other, token_string(other)).relation_to(Statement(leader, token_string(leader))) is relation


def test_posts_that_say_the_same_fold_unless_they_are_asked_for(as_reader):
    make_posts(
        REPORT, f"BREAKING: {REPORT}", f"{REPORT} #news", REPORT.replace("12", "15"), f"Police deny it: {REPORT}"
    )
    answer = as_reader.get("/api/search?q=ferry").json()
    assert (answer["total"], sorted(each["similar_count"] for each in answer["results"])) == (3, [0, 0, 2])
    listed = as_reader.get("/api/search?q=ferry&similar=1").json()["results"]
    assert [each["similar_count"] for each in listed] == [0] * 5


def test_other_figures_for_one_headline_wait_for_a_page_of_other_posts(as_reader):
    others = [f"ferry a{n} b{n} c{n} d{n}" for n in range(12)]
    make_posts(*(REPORT.replace("12", str(n)) for n in range(20, 25)), *others)
    texts = [each["text"] for each in as_reader.get("/api/search?q=ferry").json()["results"]]
    assert (len(texts), sum("sinks" in text for text in texts[:10])) == (17, 1)
