import pytest

from judging.desk.query_admin import change_rules
from judging.exchange.exports import write_queries, write_topics
from judging.imports.dispatch import undo
from judging.queries.models import Candidate, Query
from tests.factories import NOON
from tests.imports.judgments import table, whole_site
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("ten_posts")]
RULES = (
    "query_id,query,description,opinions,order,seed,closed_at,assigned\nq,flood,Rivers,2,random,7,2026-01-05,Editor\n"
)


@pytest.mark.parametrize("judgments", [table(editor_a="12"), "query,docid,rating\nflood,0,1\nflood,1,2\n"])
def test_the_queries_file_may_come_after_the_judgments_and_be_undone(load, editor, judgments):
    load(judgments)
    before = whole_site()
    rules = load(RULES)
    assert "Changed the settings of these queries: q." in rules.summary
    query = Query.objects.get(code="q", opinions=2, order="random", seed=7, assigned=editor, closed_at__day=5)
    assert list(query.candidates.values_list("needed", flat=True)) == [1, 1]
    undo(Progress(), rules.pk)
    assert whole_site() == before
    assert not Candidate.objects.filter(needed=1).exists()


def test_what_an_admin_set_outlasts_both_a_file_and_an_undo(load):
    load(table(editor_a="1"))
    rules = load(RULES)
    change_rules([Query.objects.get()], opinions=1, seed=9)
    assert "Kept the settings made here" in load(RULES).summary
    undo(Progress(), rules.pk)
    assert Query.objects.values_list("opinions", "seed", "order").get() == (1, 9, "random")


def test_a_query_made_here_only_has_its_gaps_filled(load):
    Query.objects.create(code="q", words="flood")
    rules = load(RULES)
    assert "Kept the settings made here" in rules.summary
    assert Query.objects.values_list("description", "opinions", "closed_at").get() == ("Rivers", 1, None)
    undo(Progress(), rules.pk)
    assert Query.objects.get().description == ""


def test_a_bad_rule_is_refused_for_a_known_query_too(load):
    load(table(editor_a="1"))
    with pytest.raises(UserError, match="line 2: opinions"):
        load("query_id,query,opinions\nq,flood,50\n")


@pytest.mark.parametrize("write", [write_queries, write_topics])
def test_a_sites_own_queries_change_nothing(load, exported, write):
    time = NOON.replace(microsecond=5000)
    Query.objects.create(code="q", words="flood", criteria="One\r\ntwo", query_time=time, opinions=3)
    assert load(exported(write)).summary == "Added 0 queries, 0 candidates and 0 judgments."
