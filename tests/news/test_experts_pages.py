import pytest

from ranking.news.models import ExpertChoice, ExpertSettings
from ranking.news.scorer import live_scorer
from ranking.news.training.pins_and_bans import find_account
from ranking.news.training.trainer import train
from tests.news.town import Log, add_outlet, add_town, chatter, reports

PAGES = ["/experts/", "/experts/report/", "/experts/parameters/"]
PARAMETERS = {
    "importance_from": "spread",
    "beta": 4,
    "keywords": "news，daily",
    "fewest_followers": 1000,
    "fewest_posts": 50,
    "alpha": 0.6,
    "window": 20,
    "k": "",
}


@pytest.fixture
def trained(db, tmp_path):
    add_town(tmp_path)
    train(Log())


@pytest.mark.parametrize("address", PAGES)
def test_the_pages_are_for_admins_and_open_on_an_empty_site(as_admin, as_editor, address):
    assert as_admin.get(address).status_code == 200
    assert as_editor.get(address).status_code == 403


def test_the_button_trains_as_a_job(as_admin, run_jobs, tmp_path):
    add_town(tmp_path)
    assert 'action="/models/train/"' in as_admin.get("/experts/").text
    as_admin.post("/models/train/", {"kind": "news", "method": "default"})
    run_jobs()
    page = as_admin.get("/experts/").text
    assert all(part in page for part in ("harbour_news", "100%", "PA score by rank", "k = 2"))


def test_the_curve_shows_the_cut_among_many_candidates_with_no_more_queries(as_admin, trained, count_queries):
    few = count_queries(as_admin, "/experts/")
    ExpertSettings(pk=1, fewest_posts=5).save()
    for number in range(44):
        add_outlet(f"news_{number}", reports(12) if number < 20 else chatter(12), hours_apart=0)
    train(Log(), "published")
    page = as_admin.get("/experts/").text
    assert "k = 22" in page and "Moving average" in page
    assert count_queries(as_admin, "/experts/") == few


def test_pin_ban_and_release_wait_for_the_next_training(as_admin, trained):
    key = find_account("harbour_news").pk
    page = as_admin.post("/experts/choose/", {"ban": key}, follow=True).text
    assert "Train again to use them" in page and "Never an expert" in page
    as_admin.post("/experts/choose/", {"pin": "", "handle": "@Resident_1"})
    as_admin.post("/experts/choose/", {"release": key})
    assert list(ExpertChoice.objects.values_list("account__handle", "pinned")) == [("resident_1", True)]
    train(Log())
    assert "Train again to use them" not in as_admin.get("/experts/").text


def test_a_bad_choice_is_refused_with_its_cause(as_admin):
    assert "No stored account" in as_admin.post("/experts/choose/", {"pin": "", "handle": "<b>\0"}, follow=True).text
    assert as_admin.post("/experts/choose/", {"pin": "9" * 30}).status_code == 404
    assert as_admin.post("/experts/choose/").status_code == 400


def test_an_overlong_number_is_not_cut_down_to_an_account_s(as_admin, trained):
    key = find_account("harbour_news").pk
    assert as_admin.post("/experts/choose/", {"ban": f"{key:018}99"}).status_code == 404
    assert not ExpertChoice.objects.exists()


def test_parameters_are_checked_used_and_restored(as_admin, trained):
    assert "less than or equal to 1" in as_admin.post("/experts/parameters/", PARAMETERS | {"alpha": 2}).text
    as_admin.post("/experts/parameters/", PARAMETERS | {"k": 1})
    assert "1 of 2 candidates" in train(Log())
    as_admin.post("/experts/parameters/", {"defaults": ""})
    assert ExpertSettings.current().k is None


def test_the_report_of_each_version_and_language_has_every_comparison(as_admin, trained, tmp_path):
    first = live_scorer().version
    add_town(tmp_path, "zh")
    train(Log())
    page = as_admin.get("/experts/report/?language=zh").text
    systems = "Single classifier", "Majority vote", "PA vote", "BAV + VTC", "All words + VTC", "Random", "Default"
    assert all(part in page for part in (*systems, "<h2>Chinese</h2>", "Predicted against real rank"))
    assert "<h2>English</h2>" in as_admin.get(f"/experts/report/{first}/?language=zh").text
    assert as_admin.get("/experts/report/999999/").status_code == 404


def test_a_hostile_name_stays_text(as_admin, tmp_path):
    add_town(tmp_path, author_name="<script>news</script>")
    train(Log())
    assert "<script>news" not in as_admin.get("/experts/").text
