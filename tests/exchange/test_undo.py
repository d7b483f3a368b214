"""After an undo, the site is as if that import of judgments, queries or headlines had never run."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count, permutations

import pytest
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.test.utils import CaptureQueriesContext

from judging.desk.candidate_states import update_states_in_steps
from judging.desk.models import Answer, Editor
from judging.exchange.exports import write_judgments
from judging.exchange.models import DisplacedAnswer, ImportedCandidate, ImportedQuery
from judging.feeds.headlines import headline_texts, store_news
from judging.feeds.item import Item
from judging.imports.dispatch import undo
from judging.queries.candidates import add_candidates
from judging.queries.models import Candidate, Query
from tests.imports.judgments import Interrupted, StopsAt, grade_here, qrels, standing, table, whole_site
from twitrank.core.progress import Progress
from twitrank.posts.models import Import, Post

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("ten_posts")]


@contextmanager
def rolled_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def take_back(source):
    return undo(Progress(), source.pk)


def our_query(posts=10):
    query = Query.objects.create(code="q", words="flood")
    add_candidates(query, Post.objects.filter(source_id__in=range(posts)).values_list("pk", flat=True))
    return query


def test_undo_takes_back_answers_editors_and_candidates_on_a_query_that_was_here(load):
    our_query(posts=2)
    grade_here("alex", "31")
    before = whole_site()
    source = load(table(alex="0", kim="2222"), our_editors=True)
    assert standing() == {"alex": "01", "kim": "2222"}
    assert take_back(source).startswith("Candidates removed: 2. Judgments removed: 5.")
    assert whole_site() == before
    assert not (ImportedQuery.objects.exists() or DisplacedAnswer.objects.exists())


def test_an_undo_asks_the_database_no_more_often_for_more_rows(load):
    def statements(grades):
        source = load(table(kim=grades))
        with CaptureQueriesContext(connection) as captured:
            take_back(source)
        return len(captured)

    assert statements("0123012301") == statements("01")


def test_an_answer_that_came_with_no_listed_import_stands_again(load):
    query = our_query()
    for grade, stands in ((1, True), (2, False)):
        Answer.objects.create(
            candidate=query.candidates.first(), editor=Editor.named("kim"), grade=grade, stands=stands
        )
    update_states_in_steps(query)
    before = whole_site()
    sources = [load(table(kim=grade * 10)) for grade in "30"]
    for source in sources:
        take_back(source)
    assert whole_site() == before


@pytest.mark.django_db(transaction=True)
def test_the_queries_of_an_import_from_before_these_records_can_still_be_undone(load):
    query = our_query(posts=2)
    executor = MigrationExecutor(connection)
    old_imports = executor.migrate([("exchange", "0001_initial")]).apps.get_model("posts", "Import")
    old_imports.objects.create(name="queries.csv", queries=[query.pk, query.pk + 1])
    MigrationExecutor(connection).migrate(executor.loader.graph.leaf_nodes())
    earlier = Import.objects.get()
    later = load(table(kim="12"))
    take_back(earlier)
    assert standing() == {"kim": "12"}
    take_back(later)
    assert not Query.everything.exists()


def test_grades_given_here_keep_their_query_and_its_rules_but_nothing_else(load):
    rules, judgments = load("query_id,query,criteria\nq,flood,Facts only\n"), load(table(alex="111"))
    grade_here("alex", "-3")
    take_back(judgments)
    assert "Queries kept for the answers given here" in take_back(rules)
    assert standing() == {"alex": "-3"}
    assert list(Candidate.objects.values_list("grade", "query__criteria")) == [(3, "Facts only")]


FILES = [
    "query_id,query,opinions,description\nq,flood,2,Rivers\n",
    table(kim="0123", lee="1123"),
    "query,docid,rating\nflood,0,0\nflood,1,1\nflood,2,2\nflood,3,3\n",
]


@pytest.mark.parametrize("undone", list(permutations(range(3))), ids=str)
@pytest.mark.parametrize("order", [(0, 1, 2), (1, 2, 0), (2, 0, 1), (2, 1, 0)], ids=str)
def test_imports_can_be_undone_in_any_order(load, order, undone):
    def without_ids(site):
        """A query that stays keeps the id that it has."""
        return site | {"queries": [rules[1:] for rules in site["queries"]]}

    expected = []
    for gone in (1, 2, 3):
        with rolled_back():
            for number in order:
                if number not in undone[:gone]:
                    load(FILES[number])
            expected.append(without_ids(whole_site()))
    sources = {number: load(FILES[number]) for number in order}
    for number, site in zip(undone, expected, strict=True):
        take_back(sources[number])
        assert without_ids(whole_site()) == site


@pytest.mark.parametrize("seed", range(12))
def test_random_imports_and_grades_less_an_undone_import_are_as_if_it_had_never_run(load, seed):
    chance = random.Random(seed)

    def grades(posts):
        return "".join(chance.choices("01--", k=posts - 1)) + chance.choice("01")

    def random_step():
        dates = ["2020-01-01", "2021-01-01"]
        return chance.choice(
            [
                partial(load, table(chance.choice(dates), kim=grades(10)), our_editors=True),
                partial(load, table(chance.choice(["", *dates]), lee=grades(10))),
                partial(load, f"q Q0 {chance.randrange(10)} 1 1.0 run-{chance.randrange(9)}\n"),
                partial(grade_here, "kim", grades(4)),
            ]
        )

    our_query(posts=4)
    steps = [random_step() for _ in range(8)]
    with rolled_back():
        sources = {number: source for number, step in enumerate(steps) if (source := step())}
        undone = chance.sample(sorted(sources), len(sources) // 2)
        for number in undone:
            take_back(sources[number])
        after_undo = whole_site()
    for number, step in enumerate(steps):
        if number not in undone:
            step()
    assert after_undo == whole_site()


def test_a_published_file_takes_over_when_the_named_one_is_undone(load, exported):
    named = load(table(kim="012301"))
    pseudonym, published = Editor.objects.get().pseudonym, exported(write_judgments, publish=True)
    take_back(named)
    named = load(table(kim="012301"))
    load(published)
    assert standing() == {"kim": "012301"}
    take_back(named)
    assert standing() == {pseudonym: "012301"}


def test_an_import_or_an_undo_that_is_interrupted_anywhere_can_be_undone(load, monkeypatch):
    monkeypatch.setattr("judging.exchange.undo.GROUPS_A_TRANSACTION", 2)
    our_query(posts=2)
    grade_here("kim", "33")
    before = whole_site()
    text = table(kim="01230") + "r,storm,0,1,lee,\ns,quake,1,1,lee,\n"
    for reports in range(3):
        with pytest.raises(Interrupted):
            load(text, StopsAt(reports), our_editors=True)
        take_back(Import.objects.latest("pk"))
        assert whole_site() == before
    source = load(text, our_editors=True)
    for interruptions in count():
        with suppress(Interrupted):
            undo(StopsAt(1), source.pk)
            break
        assert interruptions < 20
    assert interruptions > 3
    assert whole_site() == before


@pytest.mark.parametrize("first", [0, 1])
def test_posts_that_came_in_files_of_judgments_go_with_the_last_of_them(load, first):
    before = whole_site()
    sources = [load(f"query,post_id,grade,text\n{words},77,,Roof gone\n") for words in ("storm", "gale")]
    take_back(sources[first])
    assert Candidate.objects.get().post.text == "Roof gone"
    take_back(sources[1 - first])
    assert whole_site() == before


@pytest.mark.parametrize("first", [0, 1])
def test_headlines_go_with_the_last_import_that_had_them(load, first):
    store_news([Item("From a feed")])
    texts = ["From a feed\nStorm closes the harbour\nOnly in the first\n", "Storm closes the harbour\n"]
    sources = [load(text, headlines=True) for text in texts]
    take_back(sources[first])
    assert set(headline_texts("en")) == {"From a feed", *texts[1 - first].splitlines()}
    assert take_back(sources[1 - first]).startswith(f"Headlines removed: {first + 1}.")
    assert headline_texts("en") == ["From a feed"]


@pytest.mark.django_db(transaction=True)
def test_undos_may_run_at_once(load, monkeypatch):
    def in_a_thread(source):
        try:
            return take_back(source)
        finally:
            connection.close()

    monkeypatch.setattr("judging.exchange.undo.GROUPS_A_TRANSACTION", 2)
    before = whole_site()
    for _ in range(3):
        sources = [load(text) for text in (table(kim="0123012301"), table(kim="3123", lee="22"), qrels("1111111111"))]
        with ThreadPoolExecutor(6) as threads:
            list(threads.map(in_a_thread, sources * 2))
        assert whole_site() == before
        assert not ImportedCandidate.objects.exists()
