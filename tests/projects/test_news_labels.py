import pytest

from judging.desk.news_labels import final_labels, posts_for_testing
from judging.desk.priorities import set_priorities
from judging.exchange.collection import write_collection
from judging.projects.lifecycle import add_project
from judging.projects.models import Project
from judging.queries.models import Query
from tests.desk.factories import answer, as_sent, candidates, make_query, sync
from tests.factories import make_post, make_posts
from tests.projects.steps import as_shown, command, download, words_on
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress
from twitrank.posts.models import Import

pytestmark = pytest.mark.django_db


@pytest.fixture
def posts():
    return [make_post(f"What happened on day {number}", id=f"p{number}") for number in range(40)]


@pytest.fixture
def draw(as_admin, run_jobs):
    def draw(project, **fields):
        shown = as_shown(as_admin.get(f"/queries/sample/?project={project.pk}").context["form"])
        as_admin.post("/queries/sample/", shown | {"project": project.pk, "candidate_limit": 10} | fields)
        run_jobs()
        return project.queries.latest("pk")

    return draw


@pytest.fixture
def load(posts, tmp_path):
    def load(text, *options):
        (tmp_path / "truth.csv").write_text(text)
        return command("import", tmp_path / "truth.csv", *options)

    return load


def posts_of(sample):
    return {candidate.post for candidate in candidates(sample)}


def labels_of(project):
    return [(label.news, label.importance, label.test) for label in final_labels(project)]


def test_a_seed_draws_the_same_posts_and_a_project_none_twice(posts, labelling, draw):
    make_post("RT @someone: What happened", repost_of="p1"), make_posts("武汉今天下了暴雨，地铁停运")
    first, rest = draw(labelling, language="en"), draw(labelling, language="en", candidate_limit=99)
    assert (len(posts_of(first)), posts_of(first) | posts_of(rest), len(posts_of(rest))) == (10, set(posts), 30)
    assert posts_of(draw(add_project("Again", "news"), language="en")) == posts_of(first)
    assert posts_of(draw(add_project("Other", "news"), language="en", seed=2)) != posts_of(first)
    assert posts_of(draw(add_project("Later", "news"), event_time="2030-01-01")) == set()


def test_no_model_orders_a_sample(as_editor, posts, labelling, draw):
    sample = draw(labelling)
    order = sync(as_editor, sample, want=10).json()["next"]
    assert order not in (sorted(order), sorted(order, reverse=True))
    Query.objects.update(order="smart")
    set_priorities(sample.pk, {key: key for key in order}, probably_exhausted=True)
    reply = sync(as_editor, sample, want=10, progress=True).json()
    assert (reply["next"], reply["progress"]["exhausted"]) == (order, False)


def test_labels_come_from_the_desk_through_agreement_and_review(as_admin, as_editor, posts, labelling, draw):
    sample = draw(labelling, candidate_limit=3)
    page = words_on(as_editor.get(f"/judge/{sample.pk}/"))
    assert "Is it news, and how important?" in page
    assert "3 Major news" in page
    for candidate, one, other in zip(candidates(sample), (0, 1, 3), (0, 2, 3), strict=True):
        answer("one", candidate, one), answer("other", candidate, other)
    assert as_admin.get(f"/team/?project={labelling.pk}").context["agreement"].overall.value == 1
    assert as_admin.get("/team/?on=importance").context["agreement"].overall.value < 1

    [card] = as_admin.get("/team/review/").context["cards"]
    as_admin.post("/team/review/", {"candidate": card.candidate.pk, "answer": "2"})
    assert labels_of(labelling) == [(False, None, True), (True, 2, True), (True, 3, True)]


def test_a_sample_without_importance_takes_two_answers(as_editor, posts, labelling, draw):
    sample = draw(labelling, rates_importance=False, test_percent=0)
    assert "Major" not in as_editor.get(f"/judge/{sample.pk}/").text
    first, second = candidates(sample)[:2]
    assert len(sync(as_editor, sample, as_sent(first, 1), as_sent(second, 2)).json()["refused"]) == 1
    assert labels_of(labelling) == [(True, None, False)]


def test_a_larger_share_for_testing_includes_the_smaller_and_binds_every_project(posts, labelling, draw, load):
    sample = draw(labelling, candidate_limit=40, test_percent=30)
    smaller = set(posts_for_testing())
    Query.objects.filter(pk=sample.pk).update(test_percent=60)
    assert set() < smaller < set(posts_for_testing()) < {post.pk for post in posts}

    other = add_project("Training", "news")
    load("id,news\n" + "".join(f"p{n},1\n" for n in range(40)), "--project", "Training", "--test-percent", 0)
    assert {label.post for label in final_labels(other) if label.test} == set(posts_for_testing())


def test_a_file_of_ids_and_news_imports_as_it_is_and_is_undone(load):
    assert "in the project “News labels”" in load("id,news\np0,0\np1,1\n")
    project = Project.objects.get(asks="news")
    assert Project.first() != project
    assert labels_of(project) == [(False, None, True), (True, None, True)]
    assert "Here already: 2." in load("id,news\np0,0\np1,1\n")
    for source in Import.objects.all():
        command("import", "--undo", source.pk)
    assert (labels_of(project), Query.everything.count()) == ([], 0)


def test_labels_survive_export_and_import(as_admin, labelling, load):
    load("post_id,news,importance,test\np0,0,,1\np1,yes,3,0\np2,1.0,,0\np3,,,0\n")
    expected = [(False, None, True), (True, 3, False), (True, None, False)]
    assert labels_of(labelling) == expected
    assert download(as_admin, "labels.csv", labelling) == ["post_id,news,importance", "p0,0,", "p1,1,3", "p2,1,"]
    assert command("export", "labels").lstrip("\ufeff").splitlines()[1:] == ["p0,0,", "p1,1,3", "p2,1,"]
    empty = add_project("Copy")
    load("\n".join(download(as_admin, "labels-and-split.csv", labelling)), "--project", "Copy")
    assert labels_of(empty) == expected


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("p0,maybe,", "news is 1 or 0, not 'maybe'"),
        ("p0,2,", "news is 1 or 0"),
        ("p0,1,5", "importance '5' is not 1, 2 or 3"),
        ("p0,1,0", "not 0"),
        ("p0,0,2", "is not labelled as news"),
        ("p0,0,\np0,1,", "another label on line 2"),
        ("unknown,1,", "none of its posts is stored"),
    ],
)
def test_a_bad_file_changes_nothing(rows, cause, load):
    with pytest.raises(UserError, match=cause):
        load(f"post_id,news,importance\n{rows}\n")
    assert not Project.objects.filter(asks="news").exists()


def test_labels_and_grades_never_pass_for_each_other(labelling, load, tmp_path):
    make_query(posts=1)
    with pytest.raises(UserError, match="“Main” grades relevance"):
        load("id,news\np0,1\n", "--project", "Main")
    with pytest.raises(UserError, match="labels news"):
        load("query,post_id,grade\nflood,p0,3\n", "--project", "Labels")

    load("id,news\np0,1\n", "--test-percent", 0)
    write_collection(tmp_path / "collection", Progress(), project=labelling)
    with pytest.raises(UserError, match="a sample for labelling news"):
        command("import", tmp_path / "collection")
    copy = add_project("Copy", "news")
    command("import", tmp_path / "collection", "--project", "Copy")
    assert labels_of(copy) == [(True, None, False)]
