import csv
import gzip
from collections import Counter
from datetime import datetime, timedelta
from itertools import count

import pytest

from ranking.news.methods.common_terms import count_terms
from ranking.news.methods.events import KnownEvents, group_events
from ranking.news.methods.stories import group
from ranking.news.methods.story_posts import describe
from twitrank.core.sql import chunks
from twitrank.text.likeness import term_number

SHOOTING = (
    "Shooting reported at a supermarket in {town}, {state}",
    "Gunman in custody after the {town} shooting",
    "{state} governor orders flags lowered for the victims of the {town} shooting",
    "Blood donors queue outside {town} hospital after the shooting",
    "{town} shooter bought his rifle legally in {state}",
    "Vigil tonight for those shot in {town}",
)
QUAKE = (
    "Strong earthquake shakes {town}, {state}",
    "Quake cuts power and water in {town}",
    "Aftershocks keep {town} families sleeping outdoors",
    "{state} sends soldiers to dig through the earthquake rubble of {town}",
)
CHINESE_QUAKE = (
    "【{state}{town}发生5.8级地震】震源深度10千米",
    "【{town}地震致多处房屋倒塌】{state}消防已赶赴震区",
    "【{state}{town}震区学校全部停课】余震仍在持续",
)
OTHER_NEWS = (
    "Council approves a new cycle lane",
    "Bakery wins a national bread prize",
    "Library extends its opening hours",
    "Rents rise faster than wages",
    "Dentist retires after forty years",
    "Swimming pool reopens with a slide",
    "Choir sets off on a summer tour",
    "Bus fares frozen until spring",
    "Farmers expect a poor apple harvest",
    "Museum buys a rare painting",
)


def told(texts, town, state, start=0):
    return [(text.format(town=town, state=state), start + hour) for hour, text in enumerate(texts)]


def events_of(reports, at_a_time=100, newest_first=False, author=0, chatter=()):
    """For each text and hour, the position of the first report in its event."""
    posts = [describe(key, hour, text) for key, (text, hour) in enumerate(reports, 1)]
    for post in posts:
        post.author, post.is_news = author, post.key - 1 not in chatter
    batches = list(chunks(sorted(posts, key=lambda post: post.hours), at_a_time))
    grouped, events, new_ids = [], KnownEvents(), count(1)
    for batch in reversed(batches) if newest_first else batches:
        group(grouped, batch)
        group_events(grouped, batch, events, new_ids)
        grouped += batch
    found = [events.of_story[post.story] for post in posts]
    return [found.index(event) for event in found]


@pytest.mark.parametrize(("at_a_time", "newest_first"), [(100, False), (1, False), (3, True)])
@pytest.mark.parametrize(
    ("texts", "one", "other"),
    [
        (SHOOTING, ("Karsholm", "Ohio"), ("Torvik", "Texas")),
        (QUAKE, ("Karsholm", "Chile"), ("Torvik", "Japan")),
        (CHINESE_QUAKE, ("青屿县", "四川"), ("云浦县", "甘肃")),
    ],
)
def test_two_happenings_of_a_kind_in_one_day_are_two_events(texts, one, other, at_a_time, newest_first):
    reports = told(texts, *one) + told(texts, *other, start=12)
    assert events_of(reports, at_a_time, newest_first) == [0] * len(texts) + [len(texts)] * len(texts)


def test_two_kinds_of_happening_in_one_place_are_two_events():
    reports = told(SHOOTING, "Karsholm", "Ohio") + told(QUAKE, "Karsholm", "Ohio")
    assert events_of(reports) == [0] * 6 + [6] * 4


def test_the_same_happening_a_month_later_is_another_event():
    reports = told(QUAKE, "Karsholm", "Chile") + told(QUAKE, "Karsholm", "Chile", start=30 * 24)
    assert events_of(reports) == [0] * 4 + [4] * 4


def real_reports(path, wanted):
    """With their hours from the first."""
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        rows = [(row["text"], datetime.fromisoformat(row["created_at"])) for row in csv.DictReader(file) if wanted(row)]
    first = min(time for _, time in rows)
    return [(text, (time - first) / timedelta(hours=1)) for text, time in rows]


@pytest.mark.parametrize("hours_before", [0, 365 * 24])
def test_disasters_in_another_language_or_year_do_not_sweep_everyday_news_into_one_event(shared, hours_before):
    everyday = real_reports(
        shared / "data/news/zh/history.csv.gz",
        lambda row: row["created_at"] >= "2024-11-25" and int(row["followers"] or 0) >= 10**7,
    )
    disasters = real_reports(
        shared / "data/events/week.csv.gz", lambda row: "2024-03-06" <= row["created_at"] < "2024-03-08"
    )
    together = events_of(everyday + [(text, hour - hours_before) for text, hour in disasters], at_a_time=10_000)
    largest, largest_alone = (max(Counter(each[: len(everyday)]).values()) for each in (together, events_of(everyday)))
    assert largest <= 1.5 * largest_alone


def test_a_hashtag_is_known_however_it_is_capitalised():
    tagged = [
        f"{text} #BlackHillFire" for text in ("Wildfire jumps the road", "Blaze doubles", "More firefighters due")
    ]
    reports = [(text, hour) for hour, text in enumerate([*tagged, "Ash on every car #blackhillfire"])]
    assert events_of(reports) == [0, 0, 0, 0]


@pytest.mark.parametrize(("ending", "author"), [(" in Karsholm", 0), (" | Karsholm Gazette KXQT", 7)])
def test_a_town_or_a_signature_in_every_post_makes_no_event(ending, author):
    reports = [(text + ending, 6 * number) for number, text in enumerate(OTHER_NEWS)]
    assert events_of(reports, author=author) == list(range(len(reports)))


def test_talk_joins_an_event_but_makes_none():
    talk = ["thinking of Karsholm after that shooting", "my sourdough starter died", "sourdough pancakes, starter fed"]
    reports = told(SHOOTING, "Karsholm", "Ohio") + [(text, 4) for text in talk]
    found = events_of(reports, chatter={6, 7, 8})
    assert found[:8] == [0] * 7 + [7]
    assert events_of([(talk[1], 0)], chatter={0}) == [0]


@pytest.mark.parametrize(("locked", "merged"), [((), {2: 1}), ({1}, {2: 1}), ({2}, {}), ({1, 2}, {})])
def test_a_locked_event_takes_in_a_smaller_one_and_is_never_taken_in(locked, merged):
    posts = [describe(key, hour, text) for key, (text, hour) in enumerate(told(SHOOTING, "Karsholm", "Ohio"), 1)]
    events = KnownEvents(locked=locked)
    for post in posts:
        post.story, post.wording = post.key, post.key
        events.of_story[post.story] = 1 if post.key < 6 else 2
    events.sizes.update(events.of_story.values())
    assert group_events(posts[:5], posts[5:], events, count(3)) == merged


def test_posts_without_words_each_get_an_event():
    assert events_of([("", 0), ("🔥🔥", 1), ("the of and", 2)]) == [0, 1, 2]


def test_a_term_is_as_common_as_in_the_language_that_uses_it_most():
    english = ["river one", "river two", "river three", "river three", "hill"]
    table = count_terms([english, ["river a1", "river a2", "river a3", "b1", "b2", "b3"]])
    assert dict(zip(table["terms"], table["shares"], strict=True)) == {term_number("river"): 0.75}


def test_long_reports_of_one_case_are_one_event_though_most_of_their_words_differ():
    reports = [
        "【教师用三角尺砸伤女童案今日开庭】博岚小学一名九岁女童在课堂上被教师宋某用三角尺砸伤头骨，经鉴定为重伤二级。"
        "孩子的母亲告诉记者，女儿做过两次手术，至今夜里常常惊醒，家里已经花光了积蓄，希望得到一个公正的说法。",
        "【砸伤女童的教师获刑五年】法院一审宣判，博岚小学教师宋某在课堂上用三角尺砸伤九岁女童头骨，致其重伤，判处五年，"
        "并禁止其从事密切接触未成年人的工作。合议庭认为其案发后主动投案，如实供述，依法可以从轻处罚。",
        "【城南湿地迎来首批越冬候鸟】随着气温下降，数千只大雁和白鹤陆续飞抵城南湿地。保护区工作人员介绍，今年水位适宜，"
        "食物充足，预计月底将达到高峰，观鸟平台每天限流八百人，游客需要提前在网上预约，不得使用无人机拍摄。",
    ]
    assert events_of([(text, hour) for hour, text in enumerate(reports)]) == [0, 0, 2]


def test_a_hashtag_that_runs_a_name_into_a_happening_is_read_as_both():
    tags = memoryview(describe(1, 0, "Suspect named #NORBYshooting").tags).cast("i")
    assert set(tags) == {term_number("norbi"), term_number("shoot")}
