import csv
import gzip
import threading

import numpy as np
import pytest

from judging.feeds.models import Headline
from ranking.front import shipped_weights
from ranking.learning.model_format import from_bytes, to_bytes
from ranking.news import tasks
from ranking.news.methods import starter_data
from ranking.news.methods.posts import Posts
from ranking.news.methods.starter import Starter
from ranking.news.methods.starter_training import fit_starter
from ranking.news.models import Expert, ImportanceRating, NewsLabel, NewsState, Report
from ranking.news.pipeline import backlog
from ranking.news.scorer import live_scorer
from ranking.news.starter import FOLDER, LABELS, STARTER_LANGUAGES
from ranking.news.training.trainer import train
from ranking.registry.models import ModelVersion
from ranking.relevance.starters import SHIPPED
from tests.factories import make_post, make_posts, make_record
from tests.news.town import Log, add_outlet, add_residents, add_town, chatter, reports
from twitrank.core.errors import UserError
from twitrank.jobs.models import Job

pytestmark = pytest.mark.django_db

NEWS = [
    "Police say 12 people died when a ferry sank off Karsholm on Monday",
    "Central bank raises rates to 5.25%, the highest since 2008",
    "Water is over the Mill Road bridge and rising, road closed in both directions #karsholmflood",
    "Mandatory evacuation ordered for everyone east of the river. Shelter open at the high school",
    "【港城一货轮沉没 3人失踪】记者从海事部门获悉，5日凌晨，一艘货轮在港城附近海域沉没，目前已有9人获救",
    "港城警方通報：5日凌晨，一艘貨輪在附近海域沉沒，造成3人死亡，目前事故原因正在調查",
]
TALK = [
    "Praying for everyone in the path of the hurricane, stay safe out there",
    "Sitting out this storm with my cat, who snores louder than the thunder lol",
    "If you still blame the flood on the mayor, you are an idiot",
    "Join our free webinar on Thursday and learn how to grow your business!",
    "哈哈哈今天的奶茶也太好喝了吧，我还想再来一杯",
    "地震了好害怕，希望大家都平安，祈祷",
]
ADVERT = "Officials confirm MegaMattress prices were cut in {}"


def verdicts(texts, **fields):
    return [each.is_news for each in live_scorer().score([make_record(text, **fields) for text in texts])]


def on_the_page():
    return set(Report.objects.values_list("post__text", flat=True))


def test_with_no_training_reports_reach_the_page_and_talk_does_not(run_jobs):
    make_posts(*NEWS, *TALK)
    run_jobs()
    assert on_the_page() == set(NEWS)


def test_the_starter_puts_a_large_accounts_grave_news_first():
    slight = "Shares in a shipping firm edge up as analysts revise their forecasts"
    records = [make_record(text, followers=n) for text, n in ((NEWS[0], 10**6), (slight, 10**6), (slight, 10))]
    grave, routine, unheard = (each.importance for each in live_scorer().score(records))
    assert 1 > grave > routine > unheard > 0


def test_an_account_that_calls_itself_parody_has_no_news():
    assert verdicts(NEWS[:1], author_description="Satire. None of this happened.") == [False]
    assert verdicts(NEWS[:1], author_description="Reporter. Not a parody account.") == [True]


def test_a_language_that_the_live_model_lacks_is_left_to_the_starter(tmp_path):
    add_town(tmp_path)
    train(Log(), force=True)
    assert list(live_scorer().trained) == ["en"]
    assert verdicts(NEWS + TALK) == [True] * len(NEWS) + [False] * len(TALK)


@pytest.mark.django_db(transaction=True)
def test_a_running_site_scores_its_stored_posts_once_for_each_new_starter(run_jobs, monkeypatch):
    def check_once():
        stop = threading.Event()
        monkeypatch.setattr(stop, "wait", lambda seconds: stop.set())
        tasks.watch_for_a_new_starter(stop)
        return len([job for job in run_jobs() if job.key == "news-pipeline"])

    assert check_once() == 0
    make_post(NEWS[0])
    Job.objects.all().delete()  # as an earlier release left it
    assert (check_once(), on_the_page(), check_once()) == (1, {NEWS[0]}, 0)
    monkeypatch.setattr(backlog, "fingerprint", lambda: "next release")
    assert (check_once(), NewsState.current().starter, check_once()) == (1, "next release", 0)


def test_with_nothing_to_learn_training_says_so_and_saves_nothing():
    add_residents(chatter(30) + NEWS[:4])
    outcome = train(Log())
    assert outcome.startswith("There is nothing to learn yet, so the starter model stays live.")
    assert "No profile is that of a news outlet" in outcome and "marking posts" in outcome
    assert not ModelVersion.objects.exists()


def test_editors_alone_can_teach_a_site_that_has_no_outlets(editor, as_admin):
    adverts = make_posts(*map(ADVERT.format, ["Tokyo", "Ohio", "Kenya", "Paris", "Lima", "Oslo"]))
    news = make_posts(*reports(12))
    NewsLabel.objects.bulk_create(NewsLabel(post=post, is_news=post in news, editor=editor) for post in adverts + news)
    ImportanceRating.objects.bulk_create(
        ImportanceRating(post=post, editor=editor, value=1 + number % 5) for number, post in enumerate(news)
    )
    assert verdicts([ADVERT.format("Madrid")]) == [True]
    assert "it learned from 18 marks, 12 ratings" in train(Log())
    assert verdicts([ADVERT.format("Madrid"), NEWS[0]]) == [False, True]
    version = ModelVersion.objects.get(live=True)
    for address in ("/experts/", version.get_absolute_url()):
        assert "There are no experts" in as_admin.get(address).content.decode()


def test_experts_are_chosen_without_headlines(tmp_path):
    add_town(tmp_path)
    add_outlet("gossip_daily", chatter(60))
    Headline.objects.all().delete()
    train(Log(), force=True)
    assert set(Expert.objects.values_list("account__handle", flat=True)) == {"harbour_news", "valley_daily"}


def test_an_account_that_writes_headlines_but_reports_nothing_is_no_expert(tmp_path, as_admin):
    add_town(tmp_path)
    add_outlet("finest_news", [f"Why Would You Ever Think This, My Friend? {text}" for text in reports(60)])
    train(Log(), force=True)
    version = ModelVersion.objects.get()
    [jester] = [each for each in version.report["languages"]["en"]["candidates"] if each["handle"] == "finest_news"]
    assert (jester["above_the_cut"], jester["expert"]) == (True, False)
    assert ">seldom reports<" in as_admin.get("/experts/").content.decode()


def test_a_sites_own_eyewitnesses_are_not_learned_as_talk(tmp_path):
    add_town(tmp_path)
    streets = [f"{name} {kind}" for name in ("Mill", "Oak", "Dock", "Kiln", "Moor") for kind in ("Road", "Lane")]
    seen = [f"flood water over {street} now, {n} cars stuck #karsholmflood" for street in streets for n in range(2, 12)]
    felt = [f"this flood on {street} is so scary, i hate it #karsholmflood" for street in streets]
    add_residents(seen + felt)
    train(Log(), force=True)
    assert ModelVersion.objects.get().report["languages"]["en"]["cleaning"]["others_set_aside"] == len(seen + felt)
    assert verdicts(["flood water over Quay Street now, 3 cars stuck #karsholmflood", felt[0]]) == [True, False]


def test_the_shipped_weights_are_small_and_hold_no_text():
    assert sorted(STARTER_LANGUAGES) == ["en", "zh"]
    files = [*FOLDER.glob("*.npz"), *SHIPPED.glob("*.*")]
    assert sum(path.stat().st_size for path in files) <= 5_000_000
    for path in FOLDER.glob("*.npz"):
        assert all(array.dtype.kind in "iuf" for array in np.load(path).values())
    for language in STARTER_LANGUAGES:
        assert (LABELS / f"{language}.csv").read_text().startswith("id,news\n")


def write_table(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with (gzip.open if path.suffix == ".gz" else open)(path, "wt", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def test_a_starter_is_learned_from_its_labels_and_comes_out_the_same_each_time(tmp_path, monkeypatch):
    def posts(name, texts, **columns):
        return [
            {"id": f"{name}-{n}", "platform": "x", "created_at": f"2024-05-01T10:{n % 60:02}:00Z", "text": text}
            | {column: value(n) for column, value in columns.items()}
            for n, text in enumerate(texts)
        ]

    counts = {"followers": lambda n: 1000, "reposts": lambda n: 1 + n % 9, "replies": lambda n: 0}
    news = posts("news", reports(900), author=lambda n: f"wire{n % 8}", **counts)
    talk = posts("talk", chatter(400), author=lambda n: f"person{n % 40}", **counts)
    incidents = posts(
        "flood", (NEWS[2:4] + TALK[:2]) * 10, event=lambda n: f"flood {n // 4}", news=lambda n: int(n % 4 < 2)
    )
    write_table(tmp_path / "news/en/history.csv.gz", news + talk)
    write_table(tmp_path / starter_data.INCIDENTS, incidents)
    (tmp_path / "news/en/headlines.txt").write_text("\n".join(reports(30, seed=3)))
    labels = [{"id": row["id"], "news": int(row in news)} for row in news[:40] + talk[:40]]
    write_table(tmp_path / "en.csv", labels[1:])
    write_table(tmp_path / "incidents.csv", labels[:1])
    write_table(
        tmp_path / "accounts.csv", [{"platform": "x", "handle": f"wire{n}", "kind": "outlet"} for n in range(8)]
    )
    monkeypatch.setattr(starter_data, "LABELS", tmp_path)

    first, second = (to_bytes(fit_starter(starter_data.read_starter_data(tmp_path, "en")).save()) for _ in range(2))
    assert first == second
    unseen = Posts.from_records("en", [make_record(text) for text in reports(3, seed=9) + chatter(3, seed=9)])
    assert (Starter.load(from_bytes(first)).detector.log_odds(unseen) > 0).tolist() == [True] * 3 + [False] * 3


def test_rebuilding_names_the_data_that_is_missing(tmp_path):
    with pytest.raises(UserError, match=r"lacks news/en/history\.csv\.gz, .*relevance/incidents\.$"):
        shipped_weights.require_data(tmp_path, news=True, ranker=True)
