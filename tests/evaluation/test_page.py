import html
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from judging.projects.models import Project
from ranking.evaluation.models import Evaluation, Run
from ranking.registry.models import ModelVersion
from tests.relevance.events import stored_event
from twitrank.jobs.models import Upload

PAGE = "/models/evaluation/"


@pytest.fixture
def best_run(db):
    """The ideal order."""
    candidates = [each for number in range(3) for each in stored_event(number, 16).candidates.all()]
    return "".join(f"{each.query.code} Q0 {each.post.source_id} 0 {each.grade} t\n" for each in candidates)


@pytest.fixture
def start(as_admin):
    def press_the_button(**runs):
        files = [SimpleUploadedFile(f"{name}.run", text.encode()) for name, text in runs.items()]
        form = {"method": "published", "ungraded": "zero", "runs": files}
        return as_admin.post(f"{PAGE}start/{Project.first().pk}/", form, follow=True)

    return press_the_button


def ndcg(page):
    return {row.label: row.figures[0].value for row in page.context["measures"].rows}


def test_the_page_waits_for_its_job_and_then_has_the_result(start, best_run, as_admin, run_jobs):
    assert "every 1s" in start(**{"R&D": best_run}).text
    assert "already under way" in start().text
    run_jobs()
    page = as_admin.get(PAGE)
    assert "every 1s" not in page.text and "R&D" not in page.text
    assert ndcg(page)["R&D"] == 1 > ndcg(page)["Newest first"]
    assert "This model (published)" in ndcg(page)
    assert "against “R&amp;D”" in as_admin.get(PAGE, {"against": "run1"}).text
    assert not (ModelVersion.objects.exists() or Upload.objects.exists())


def test_runs_are_kept_replaced_and_removed_and_earlier_results_stay(start, best_run, as_admin, run_jobs):
    for runs in ({"one": best_run, "two": best_run}, {"two": best_run.replace(" 0 ", " 0 -")}):
        start(**runs)
        run_jobs()
    first, second = Evaluation.objects.order_by("pk")
    assert ndcg(as_admin.get(PAGE))["two"] < ndcg(as_admin.get(PAGE))["one"] == 1
    as_admin.post(f"{PAGE}runs/{Run.objects.get(name='two').pk}/remove/")
    as_admin.post(f"{PAGE}{second.pk}/delete/")
    assert [str(run) for run in Run.objects.all()] == ["one"]
    assert ndcg(as_admin.get(first.get_absolute_url()))["two"] == 1
    assert as_admin.get(second.get_absolute_url()).status_code == 404


def test_a_download_is_of_the_result_that_its_page_showed(start, best_run, as_admin, run_jobs):
    start()
    run_jobs()
    link = re.search(r'href="(\?[^"]*download=measures.csv[^"]*)"', as_admin.get(PAGE).text)[1]
    start(later=best_run)
    run_jobs()
    assert b"later" not in as_admin.get(PAGE + html.unescape(link)).getvalue()


@pytest.mark.parametrize(("bad", "cause"), [("1 0 a 2\n", "line 1: it has 4 columns"), ("1 Q0 a 1 1 t", "has none of")])
def test_a_bad_run_is_explained_on_the_page_and_nothing_is_kept(start, best_run, as_admin, run_jobs, bad, cause):
    start(good=best_run, bad=bad)
    run_jobs(may_fail=True)
    assert cause in as_admin.get(PAGE).text
    assert not (Run.objects.exists() or Evaluation.objects.exists())


def test_too_few_grades_give_a_message(start, as_admin, run_jobs):
    start()
    run_jobs()
    assert "too few grades" in as_admin.get(PAGE).text
