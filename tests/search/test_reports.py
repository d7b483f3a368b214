import csv
import io
import re
import zipfile

import pytest

from ranking.registry.models import ModelVersion
from ranking.registry.versions import make_live
from tests.search.graded import SUBJECTS, grade_queries


@pytest.fixture
def train(as_admin, run_jobs):
    def press_the_button(method="logistic"):
        as_admin.post("/models/train/", {"kind": "ranker", "method": method})
        run_jobs()
        make_live(ModelVersion.objects.latest("pk"))  # on so few grades, the starter may happen to do better
        return ModelVersion.objects.get(live=True)

    return press_the_button


@pytest.mark.parametrize("method", ["logistic", "published"])
def test_a_report_shows_every_ranker_with_its_figures_and_plots(as_admin, train, method):
    grade_queries(SUBJECTS)
    version = train(method)
    page = as_admin.get(version.get_absolute_url()).text
    for system in version.report["systems"]:
        assert system["label"] in page
        assert "{mean:.3f}".format(**system["measures"]["ndcg10"]) in page
    assert "{low:.3f} to {high:.3f}".format(**version.report["systems"][0]["measures"]["ndcg10"]) in page
    assert "ranks better than newest first" in page
    assert all(title in page for title in ("nDCG by rank", "Learning curve", "Signal weights", "Top ten judged"))
    assert as_admin.get("/api/search?q=harbour").json()["model"] == {
        "version": version.pk,
        "method": method,
        "note": "",
    }


def test_the_comparison_lists_each_query_for_the_chosen_version(as_admin, train):
    assert "Train it" in as_admin.get("/models/comparison/").text
    grade_queries(SUBJECTS[:4])
    first = train()
    grade_queries(SUBJECTS[4:])
    train()
    assert len(as_admin.get("/models/comparison/").context["query_page"]) == len(SUBJECTS)
    page = as_admin.get(f"/models/comparison/?version={first.pk}").text
    assert [subject for subject in SUBJECTS if f"harbour {subject}" in page] == list(SUBJECTS[:4])


def test_too_few_grades_give_a_message_and_no_figure(as_admin, train):
    grade_queries(SUBJECTS[:1])
    version = train()
    for url in (version.get_absolute_url(), "/models/comparison/"):
        page = as_admin.get(url).text
        assert version.report["message"][:30] in page
        assert "nDCG" not in page


def test_every_table_and_chart_of_a_report_downloads(as_admin, train):
    grade_queries(SUBJECTS[:4])
    version = train()
    for url in (version.get_absolute_url(), "/models/comparison/"):
        offered = set(re.findall(r"\?download=([\w.-]+)", as_admin.get(url).text))
        files = {name: as_admin.get(url, {"download": name}).getvalue() for name in offered}
        archive = zipfile.ZipFile(io.BytesIO(files.pop("report.zip")))
        assert {name: archive.read(name) for name in archive.namelist()} == files
        assert {name.rpartition(".")[2] for name in files} == {"csv", "tex", "svg"}
        assert as_admin.get(url, {"download": "nothing.csv"}).status_code == 404

    rows = list(csv.DictReader(io.StringIO(files["measures.csv"].decode("utf-8-sig"))))
    figures = [system["measures"]["ap"] for system in version.report["systems"]]
    assert [float(row["AP"]) for row in rows] == pytest.approx([figure["mean"] for figure in figures], abs=1e-6)
