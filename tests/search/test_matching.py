"""Which posts a search finds, and which come first."""

from datetime import timedelta

import pytest
from django.utils import timezone

from ranking.search import matches
from ranking.search.forms import Search
from ranking.search.results import ranked
from tests.factories import NOON, make_post, make_posts
from twitrank.posts import spread
from twitrank.posts.retrieval import retrieve, search_words

DETAILS = "school bridge harbour market church clinic airport station farm hotel library stadium museum dam".split()  # noqa: SIM905


@pytest.fixture
def found(as_reader):
    def texts(q, **more):
        return [result["text"] for result in as_reader.get("/api/search", {"q": q, **more}).json()["results"]]

    return texts


def burst(wording, start=NOON):
    for number, detail in enumerate(DETAILS):
        make_post(wording.format(detail, number), created_at=start + timedelta(hours=number))


@pytest.mark.parametrize("typed", ["Karsholm earthquake death toll", "death toll karsholm earthquake"])
def test_a_name_is_required_and_the_other_words_come_first(found, typed):
    whole = "RT @witness: lol the earthquake death toll in Karsholm is so sad"
    named = [f"Earthquake in Karsholm closes the {each} https://news.example/{each}" for each in DETAILS[:3]]
    make_posts(whole, *named, *(f"Earthquake death toll in Velmora rises to {n}" for n in range(9)))
    first, *rest = found(typed, similar=1)
    assert (first, set(rest)) == (whole, set(named))


def test_a_chinese_place_is_required_and_words_need_not_stand_side_by_side(as_reader):
    whole = "四川发生地震，死亡人数上升"
    make_posts(whole, "四川今天下雨", *(f"云南地震死亡人数升至{n}人" for n in range(9)))
    results = as_reader.get("/api/search", {"q": "四川地震死亡人数"}).json()["results"]
    assert [(each["text"], each["missing_words"]) for each in results] == [
        (whole, []),
        ("四川今天下雨", ["地震", "死亡", "人数"]),
    ]


def test_a_rare_word_is_required_and_an_unknown_name_finds_nothing(found):
    make_posts("the kumquat harvest failed", *(f"the harvest report for field {n}" for n in range(12)))
    assert found("kumquat harvest report") == ["the kumquat harvest failed"]
    assert found("Zanzibar harvest") == []


@pytest.mark.parametrize(
    ("typed", "required"),
    [
        ("Flood warning", ()),  # the posts write it in lower case
        ("Egyptian flood", ()),
        ("Quiet Harbour Evening", ()),
        ("#RiverFlood", ()),
        ("Athlete flood", ()),  # an ordinary word, with a capital only because it comes first
        ("US flood", ("us",)),
        ("Karsholm Velmora flood", ("karsholm", "velmora")),
    ],
)
def test_which_words_are_names(db, typed, required):
    make_posts("A flood warning for Karsholm", "The flood reaches Velmora")
    assert search_words(typed).required == required


def test_search_works_out_the_event_and_its_hashtag(found):
    burst("Flood in Karsholm reaches the {} #khflood")
    tagged = "Flood shelter opens at the town hall tonight #khflood"
    make_post(tagged, created_at=NOON + timedelta(hours=3))
    make_post("Flood shelter opens somewhere else", created_at=NOON + timedelta(hours=3))
    old = make_post("Karsholm wins the cup, officials say", created_at=NOON - timedelta(days=300))
    texts = found("Karsholm flood", similar=1)
    assert (len(texts), tagged in texts, texts[-1]) == (len(DETAILS) + 2, True, old.text)
    assert ranked(Search.of("Karsholm flood")).order.signals.focus == 1
    assert ranked(Search.of("flood shelter")).order.signals.focus == 0


def test_a_hashtag_that_spells_the_event_is_enough_and_an_ordinary_one_is_not(found):
    burst("Flood in Karsholm reaches the {} #karsholmflood #breakingnews")
    tagged = make_post("Shelter opens at the town hall #karsholmflood", created_at=NOON + timedelta(hours=3))
    make_post("Flood shelter opens somewhere else #breakingnews", created_at=NOON + timedelta(hours=3))
    assert [text for text in found("Karsholm flood", similar=1) if "helter" in text] == [tagged.text]


def test_a_busy_day_is_no_event_without_an_emergency(db):
    burst("Karsholm festival opens at the {}")
    assert ranked(Search.of("Karsholm festival")).order.signals.focus == 0


def test_an_aspect_stays_with_the_named_event(found):
    burst("Karsholm flood reaches the {}")
    burst("Evacuation order for the {} as fire nears Karsholm", NOON - timedelta(days=400))
    assert all("flood" in text for text in found("Karsholm flood evacuation order", limit=10, similar=1))


def test_the_later_of_two_like_events_leads_and_fresh_posts_are_not_held_back(found):
    burst("Karsholm flood reaches the {}", NOON - timedelta(days=400))
    burst("Second Karsholm flood: water in {} no. {}")
    fresh = make_post("Karsholm flood again", created_at=timezone.now())
    texts = found("Karsholm flood", similar=1)[: len(DETAILS) + 1]
    assert {text for text in texts if not text.startswith("Second")} == {fresh.text}


def test_posts_with_every_name_come_before_those_with_one(found):
    both = "lol RT @x: Adler and Brandt"
    make_posts("Officials say Brandt opened the summit https://news.example/a", both, "A day with Adler")
    assert found("Adler Brandt summit")[0] == both


def test_a_flood_of_reposts_hides_no_report(as_reader, monkeypatch):
    monkeypatch.setattr(matches, "MAX_POSTS", 30)
    monkeypatch.setattr(spread, "_NEWEST", 40)
    reports = make_posts(*(f"storm closes the {each}" for each in DETAILS))
    original = make_post("a storm is coming, they tell me")
    make_posts(*["RT @seer: a storm is coming, they tell me"] * 120)
    results = as_reader.get("/api/search?q=storm&similar=1").json()["results"]
    assert {each["id"]: each["copy_count"] for each in results} == {
        original.public_id: 120,
        **{report.public_id: 0 for report in reports},
    }
    assert set(retrieve(["storm"], limit=20)) >= {report.pk for report in reports}


def test_matches_are_drawn_from_the_whole_span(db, monkeypatch):
    monkeypatch.setattr(spread, "_NEWEST", 30)
    monkeypatch.setattr(spread, "_AFTER_A_LEAP", 5)
    old = make_post("storm report", created_at=NOON - timedelta(days=90))
    make_posts(*(f"storm chatter {n}" for n in range(100)))
    keys = retrieve(["storm"], limit=10)
    assert (len(keys), old.pk in keys) == (10, True)


def test_the_first_pass_keeps_the_best_and_pages_agree(as_reader):
    best = make_post("Officials say the flood closed the bridge, 40 homes evacuated https://news.example/a")
    make_posts(*(f"lol my {'flood' if n % 2 else 'bridge'} w{n} x{n % 7} y{n % 11} z{n}" for n in range(190)))
    whole = as_reader.get("/api/search?q=flood+bridge&limit=1000").json()["results"]
    pages = [as_reader.get(f"/api/search?q=flood+bridge&limit=70&page={n}").json()["results"] for n in (1, 2, 3)]
    assert [each["id"] for page in pages for each in page] == [each["id"] for each in whole]
    assert (whole[0]["id"], len(whole)) == (best.public_id, 191)
    scores = [each["score"] for each in whole]
    assert scores == sorted(scores, reverse=True)
