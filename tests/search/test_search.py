from datetime import timedelta

import pytest
from django.utils import timezone

from ranking.search import matches
from ranking.search.panel import search_panel
from tests.factories import NOON, make_post, make_posts
from twitrank.platforms.records import Deletion
from twitrank.posts.store import store


@pytest.fixture
def ask(as_reader):
    return lambda q, **more: as_reader.get("/api/search", {"q": q, **more}).json()


@pytest.fixture
def found(ask):
    return lambda q, **more: [result["text"] for result in ask(q, **more)["results"]]


def test_the_best_match_leads_and_newest_first_wants_every_word(found):
    best, newer = "Officials close the river bridge after the flood", "lol my bridge flood"
    make_posts(best, "my bridge club met", "I love this river", newer, *(f"sunny day {n}" for n in range(20)))
    assert found("river bridge flooding")[0] == best
    assert len(found("river bridge flooding")) == 4
    assert found("bridge flooding", order="newest") == [newer, best]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ('"town hall"', {"fire at the town hall", "town hall tickets sale"}),
        ('"town hall" -sale', {"fire at the town hall"}),
        ('hall -"town hall"', {"a hall in town"}),
        ('"at the town"', {"fire at the town hall"}),
        ("武汉", {"武汉市发生地震", "武汉下雪了"}),
        ("雪", {"武汉下雪了", "大雪"}),
        ('"武汉市"', {"武汉市发生地震"}),
        ("武汉 -雪", {"武汉市发生地震"}),
        ("武汉 -发生地震", {"武汉下雪了"}),
        ('"5级"', {"5级大风"}),
        ("-hall", set()),
    ],
)
@pytest.mark.parametrize("order", ["ranked", "newest"])
def test_phrases_exclusions_and_chinese(found, typed, expected, order):
    make_posts("fire at the town hall", "town hall tickets sale", "a hall in town")
    make_posts("武汉市发生地震", "武汉下雪了", "大雪", "汉市 武", "5级大风", "级别 5")
    assert set(found(typed, order=order)) - {"汉市 武"} == expected


def test_a_hashtag_is_found_by_its_words_and_excluded_in_any_letter_case(found):
    make_posts("stay safe #RiverFlood", "stay safe #riverflood", "stay safe by the river")
    assert set(found("river")) == {"stay safe #RiverFlood", "stay safe by the river"}
    assert found("safe -#RiverFlood") == ["stay safe by the river"]


def test_filters_narrow_by_time_platform_and_language(found):
    make_post("flood old", created_at=NOON)
    make_post("flood later", created_at=NOON + timedelta(days=1), platform="bluesky")
    make_post("flood now", created_at=timezone.now(), language="fr")
    assert found("flood", until="2026-03-02") == found("flood", until="2026-03-02T13:00:00+01:00") == ["flood old"]
    assert found("flood", until="2026-03-02T11:59:59Z") == []
    assert found("flood", since="2026-03-03", until="2026-03-03") == ["flood later"]
    assert found("flood", platform="Bluesky") == found("flood", within="day", until="2026-03-03") == ["flood later"]
    assert found("flood", within="hour") == found("flood", language="fr") == ["flood now"]


@pytest.mark.parametrize(
    "bad",
    [{"since": "03/04/2026"}, {"platform": "fax"}, {"order": "best"}, {"since": "2026-02-02", "until": "2026-01-01"}],
)
def test_a_bad_filter_is_named_not_ignored(as_reader, bad):
    reply = as_reader.get("/api/search", {"q": "flood", **bad})
    assert reply.status_code == 400
    assert reply.json()["error"].startswith([*bad][-1])
    assert 'role="alert"' in as_reader.get("/search/", {"q": "flood", **bad}).text


def test_copies_and_reposts_fold_under_the_original(ask):
    original = make_post("The dam has burst above the village", author="wire_desk")
    make_post("RT @wire_desk: The dam has burst…", repost_of=original.source_id)
    make_post("RT @wire_desk: The dam has burst above the village", repost_of=original.source_id)
    make_post("The dam has not burst")
    answer = ask("dam burst")
    assert answer["total"] == 2
    [folded] = [result for result in answer["results"] if result["copy_count"]]
    assert (folded["id"], folded["copy_count"], len(folded["copies"])) == (original.public_id, 2, 2)


@pytest.mark.parametrize("order", ["ranked", "newest"])
def test_a_flood_of_copies_does_not_hide_older_posts(ask, monkeypatch, order):
    monkeypatch.setattr(matches, "MAX_POSTS", 20)
    make_posts("storm closes the port", *["storm is coming"] * 50)
    assert sorted(result["copy_count"] for result in ask("storm", order=order)["results"]) == [0, 49]


def test_a_result_says_why_and_which_words_it_lacks(ask, as_reader):
    make_posts("The river bridge is closed", "The river is calm", "sunny")
    best, other = ask("the river bridges")["results"]
    assert (best["missing_words"], other["missing_words"]) == ([], ["bridges"])
    assert best["score"] > other["score"]
    page = as_reader.get("/search/?q=the+river+bridges").text
    assert best["why"][0]["label"] in page
    assert "<mark>river bridge</mark>" in page
    assert "None of these" not in page
    assert "None of these posts has “<bdi>brigde</bdi>”" in " ".join(
        as_reader.get("/search/?q=river+brigde&as_typed=1").text.split()
    )


def test_the_page_and_json_give_the_same_results_page_by_page(ask, as_reader):
    make_posts(*(f"flood report {n} " + "word " * (n % 7) for n in range(45)))
    answers = [ask("flood", limit=20, page=page) for page in (1, 2, 3, 4)]
    assert [answer["next_page"] for answer in answers] == [2, 3, None, None]
    assert len({result["id"] for answer in answers for result in answer["results"]}) == 45
    hits = as_reader.get("/search/?q=flood&page=2").context["main"]["hits"]
    assert [hit.post.public_id for hit in hits] == [result["id"] for result in answers[1]["results"]]


def test_newest_first_goes_on_past_the_cap(as_reader, monkeypatch):
    monkeypatch.setattr(matches, "MAX_POSTS", 3)
    posts = make_posts(*(f"flood {n}" for n in range(4)))
    older = as_reader.get("/search/?q=flood&order=newest").context["older"]
    hits = as_reader.get("/search/", {"q": "flood", "order": "newest", "before": older}).context["main"]["hits"]
    assert [hit.post for hit in hits] == posts[:1]


def test_a_deleted_post_is_never_found(found):
    gone, _ = make_posts("flood secret", "flood public")
    store([Deletion(gone.platform, gone.source_id)])
    assert found("flood secret") == ["flood public"]


def test_only_an_admin_is_offered_an_event_query(as_admin, as_reader):
    make_post("flood & fire")
    assert "/queries/new/?words=flood%20fire" in as_admin.get("/search/?q=flood+fire+-sale").text
    assert "/queries/new/" not in as_reader.get("/search/?q=flood").text


def test_hostile_text_stays_text(as_admin):
    hostile = '"><script>alert(1)</script>'
    make_posts(hostile, hostile, author=hostile, author_name=hostile, link="javascript:alert(1)")
    for order in ("ranked", "newest", "both"):
        page = as_admin.get("/search/", {"q": f"{hostile} <i>gone -<i>x", "order": order}).text
        assert "<mark>script</mark>" in page
        assert not any(raw in page for raw in ("<script>alert", "<i>", "javascript:"))


@pytest.mark.parametrize("url", ["/search/?q=flood", "/search/?q=flood&order=both", "/api/search?q=flood"])
def test_more_results_take_no_more_queries(as_reader, count_queries, url):
    def add(numbers):
        for n in numbers:
            make_posts(f"flood {n}", f"flood {n}", author=f"witness_{n}")

    add(range(3))
    few = count_queries(as_reader, url)
    add(range(3, 15))
    assert count_queries(as_reader, url) == few


def test_the_panel_falls_back_on_given_words(db, rf):
    make_posts("flood in town", "fire in town")
    assert "<mark>fire</mark>" in search_panel(rf.get("/"), fallback="fire")
    assert "<mark>flood</mark>" in search_panel(rf.get("/?q=flood"), fallback="fire")


@pytest.mark.parametrize("order", ["ranked", "newest"])
@pytest.mark.parametrize("typed", ["U.S. troops", "US troops", "u.s troops"])
def test_a_name_is_found_with_or_without_its_dots(ask, typed, order):
    both = ["US troops leave the base", "U.S. troops arrive at the port"]
    make_posts(*both, "French troops on parade", *(f"sunny day {n}" for n in range(20)))
    results = ask(typed, order=order)["results"]
    assert {result["text"] for result in results[:2]} == set(both)
    assert [result["missing_words"] for result in results[:2]] == [[], []]
    assert len(results) == 2


def test_the_other_spelling_and_a_chinese_character_make_a_whole_match(found):
    make_posts("US 火灾", "U.S. votes")
    assert found("U.S. 火", order="newest") == ["US 火灾"]


def test_dots_rule_out_the_pronoun(found):
    make_posts("US votes", "U.S. decides", "come with us")
    assert set(found("U.S.")) == {"US votes", "U.S. decides"}
    assert set(found('"U.S."')) == {"US votes", "U.S. decides"}


@pytest.mark.parametrize(
    ("typed", "text"),
    [("武漢", "武汉封城"), ("武汉", "武漢封城"), ("FBI", "F.B.I. raid"), ('"the super bowl"', "At the #SuperBowl now")],
)
def test_another_way_to_write_it_is_found(found, typed, text):
    make_posts(text, "a super bowl of soup")
    assert found(typed) == [text]


def test_a_minus_excludes_in_chinese_without_a_space(found):
    make_posts("四川地震", "云南地震")
    assert found("地震-四川") == ["云南地震"]
