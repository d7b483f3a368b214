import json

import pytest
from django.utils import timezone

from judging.projects.models import Project
from judging.queries.candidates import add_candidates
from judging.queries.models import Query
from ranking.news.methods.posts import Posts
from ranking.news.methods.set_aside import SetAside
from ranking.news.models import Expert, ExpertSettings, ImportanceRating, NewsLabel
from ranking.news.training.candidates import read_profiles
from ranking.news.training.corpus import gather
from ranking.news.training.expert_updates import update_experts
from ranking.news.training.project_labels import ProjectLabels
from ranking.news.training.trainer import train
from ranking.registry.models import ModelVersion
from tests.factories import make_post, make_posts
from tests.feeds.imports import import_headlines
from tests.news.town import Log, add_outlet, add_residents, add_town, chatter, reports
from tests.relevance.events import give_grades
from twitrank.core.errors import UserError
from twitrank.posts.models import Post

SECRET = "Zeppelin crashes into the lighthouse at Cape Wrath, and the keeper escapes unhurt"


@pytest.fixture
def project(db, tmp_path):
    add_town(tmp_path)
    return Project.objects.create(name="Labels", asks=Project.Asks.NEWS)


def label(project, grades, *, test):
    """`grades` are by post: 0 for no news, or the importance."""
    sample = Query.objects.create(words="sample", project=project, test_percent=100 * test, rates_importance=True)
    add_candidates(sample, [post.pk for post in grades])
    by_key = {post.pk: grade for post, grade in grades.items()}
    leading = sample.candidates.filter(leads=True).values_list("pk", "post")
    give_grades(sample, {key: by_key[post] for key, post in leading if by_key[post] is not None})


def labelled_posts(size, seed):
    """Earthquakes are important. Each post starts with its own number, so that none is a copy."""
    news = make_posts(*(f"{seed}{n:02}: {text}" for n, text in enumerate(reports(size, seed=seed))))
    talk = make_posts(*(f"{seed}{n:02} {text}" for n, text in enumerate(chatter(size, seed=seed))))
    return {post: 3 if "earthquake" in post.text else 1 for post in news} | dict.fromkeys(talk, 0)


def corpus():
    settings = ExpertSettings.current()
    return gather("en", read_profiles(settings), settings, ProjectLabels.of_the_site(), published=False).corpus


def results(twitrank):
    return json.loads(twitrank("evaluate", "--project", "Labels", "--json")[0])


@pytest.mark.parametrize(
    ("tested", "other", "is_copy"),
    [
        (SECRET, f"{SECRET.upper()} https://t.co/abc", True),
        (SECRET, f"RT @wire: {SECRET[:30]}…", True),
        (f"RT @wire: {SECRET[:30]}…", SECRET, True),
        (SECRET, f"Good grief RT @wire: {SECRET}", True),
        ("【江城大桥封闭】#江城#今晨封闭", "天哪//@江城晚报:江城大桥封闭 江城 今晨封闭", True),
        (SECRET, "Zeppelin crashes into the sea", False),
        ("Zeppelin crashes", SECRET, False),
        ("🙂", "🙃", False),
    ],
)
def test_what_counts_as_a_copy_of_a_test_post(tested, other, is_copy):
    assert (other in SetAside([tested])) == is_copy


@pytest.mark.parametrize("grade", [3, None], ids=["labelled", "not yet labelled"])
def test_a_test_post_reaches_no_part_of_training(project, editor, tmp_path, grade):
    train(Log())
    label(project, {make_post(SECRET): grade}, test=True)
    add_outlet("harbour_news", [f"{SECRET} https://t.co/1"], created_at=timezone.now())
    add_residents([f"RT @harbour_news: {SECRET[:50]}…"])
    marked, rated, in_other_project = make_posts(*(f"{SECRET} #{tag}" for tag in "abc"))
    NewsLabel.objects.create(post=marked, is_news=True, editor=editor)
    ImportanceRating.objects.create(post=rated, value=5, editor=editor)
    label(Project.objects.create(name="Other", asks=Project.Asks.NEWS), {in_other_project: 3}, test=False)
    (tmp_path / "more.txt").write_text(SECRET)
    import_headlines(tmp_path / "more.txt", Log())

    parts = corpus()
    texts = [text for part in vars(parts).values() if isinstance(part, Posts) for text in part.texts]
    assert len(texts) == 220 and parts.headlines
    assert "Zeppelin" not in " ".join([*texts, *parts.headlines])
    update_experts(Log())
    assert not Expert.objects.filter(later_posts__gt=0).exists()


def test_the_other_labels_teach_as_marks_and_ratings_do_and_an_editors_mark_comes_first(project, editor):
    [key] = add_outlet("harbour_news", ["Good morning from all of us at the harbour desk"])
    greeting, (report, marked) = Post.objects.get(pk=key), make_posts(SECRET, "A whale is in the canal")
    label(project, {greeting: 0, report: 3, marked: 0}, test=False)
    NewsLabel.objects.create(post=marked, is_news=True, editor=editor)
    parts = corpus()
    taught = dict(zip(parts.labelled.texts, parts.labels, strict=True))
    assert taught == {greeting.text: False, SECRET: True, marked.text: True}
    assert (parts.rated.texts.tolist(), parts.rated.values.tolist()) == ([SECRET], [4])
    assert not taught.keys() & {*parts.news.texts, *parts.ordinary.texts}
    train(Log())
    assert ModelVersion.objects.get().trained_on["marks"] == 3


def test_the_report_has_the_papers_tables_with_intervals(project, twitrank, as_admin, run_jobs):
    label(project, labelled_posts(20, seed=5), test=True)
    label(project, labelled_posts(30, seed=6), test=False)
    english = results(twitrank)["languages"]["en"]
    detection, sorting = english["detection"], english["sorting"]
    assert (detection["posts"], detection["news"], sorting["posts"]) == (40, 20, 20)
    assert english["taught_by"] == {"labels": 60, "importance": 30}
    assert list(detection["systems"]) == ["single", "majority", "pa", "default", "taught"]
    assert detection["systems"]["pa"]["intervals"]["accuracy"] == pytest.approx([40 / (40 + 1.96**2), 1], abs=1e-4)
    assert min(sorting["systems"][key]["overall"] for key in ("bav", "default", "bav_taught", "taught")) > 0.5
    assert len(english["candidates"]) == 2

    as_admin.post(f"/models/evaluation/start/{project.pk}/")
    run_jobs()
    page = as_admin.get("/models/evaluation/", {"project": project.pk}).text
    text = twitrank("evaluate", "--project", "Labels")[0]
    for shown in ("Majority vote", "0.912 to 1.000", "BAV + VTC, from labels", "Share that is news"):
        assert shown in page and shown in text
    assert not ModelVersion.objects.exists()


def test_turning_the_test_labels_round_changes_no_prediction(project, twitrank):
    label(project, labelled_posts(10, seed=5), test=True)
    label(project, labelled_posts(10, seed=6), test=False)
    before = results(twitrank)["languages"]["en"]["detection"]["systems"]
    sample = Query.objects.get(test_percent=100)
    give_grades(sample, {each.pk: int(not each.grade) for each in sample.candidates.all()})
    after = results(twitrank)["languages"]["en"]["detection"]["systems"]
    assert [after[key]["accuracy"] for key in before] == pytest.approx(
        [1 - each["accuracy"] for each in before.values()]
    )


def test_with_nothing_set_aside_all_labels_are_measured_on_and_none_teach(project, twitrank):
    label(project, labelled_posts(10, seed=5), test=False)
    report = results(twitrank)
    assert report["languages"]["en"]["detection"]["posts"] == 20
    assert "taught" not in report["languages"]["en"]["detection"]["systems"]
    assert "No labels are set aside" in report["notes"][0]


def test_a_site_without_outlets_measures_the_starter_and_says_what_the_paper_needs(db, twitrank):
    project = Project.objects.create(name="Labels", asks=Project.Asks.NEWS)
    assert twitrank("evaluate", "--project", "Labels")[0].startswith("There are too few labels")
    label(project, labelled_posts(10, seed=5), test=True)
    text = twitrank("evaluate", "--project", "Labels")[0]
    assert "could not be trained" in text and "Default" in text and "PA vote" not in text
    with pytest.raises(UserError, match="--method is for rankers"):
        twitrank("evaluate", "--project", "Labels", "--method", "published")
