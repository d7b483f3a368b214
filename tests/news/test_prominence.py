from collections import Counter
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

from ranking.news.methods.members import Member
from ranking.news.methods.prominence import deal_pages, summarise, summarise_event
from twitrank.text.likeness import terms_of

NOON = datetime(2024, 5, 1, 12, tzinfo=UTC)


def member(key, account, *, hour=0, **fields):
    when, terms = NOON + timedelta(hours=hour), terms_of("ferry sinks")
    plain = Member(key, when, None, account, False, "x", "en", key, 0.5, 0.0, terms)
    return plain._replace(**fields)


def test_copied_text_reposts_and_repeats_count_once():
    members = [
        member(1, "a"),
        member(2, "b", wording=1),
        member(3, "c", is_repost=True, origin=""),
        member(4, "a"),
        member(5, "d"),
        member(6, "e", is_repost=True, origin="d"),
    ]
    assert [report.post_id for report in summarise(members).reports] == [1, 5]


def test_heat_rises_with_importance_and_accounts_and_falls_with_age():
    heat = summarise([member(1, "a")]).heat
    assert summarise([member(1, "a", importance=0.9)]).heat > heat
    assert summarise([member(1, "a"), member(2, "b")]).heat > heat
    assert summarise([member(1, "a", hour=-1)]).heat < heat


def test_repeating_a_story_does_not_lift_it():
    repeats = [member(key, "a", hour=key) for key in range(2, 20)]
    assert summarise([member(1, "a"), *repeats]).heat == summarise([member(1, "a")]).heat


def test_the_clearest_post_leads_and_the_earliest_had_it_first():
    summary = summarise([member(1, "a", clarity=-2), member(2, "b", hour=1), member(3, "c", hour=2, wording=2)])
    assert (summary.lead.post_id, summary.reports[0].post_id) == (2, 1)


def test_no_owner_floods_a_page_and_nothing_is_lost():
    ranked = ["loud"] * 50 + [f"quiet{number}" for number in range(12)]
    pages = list(deal_pages(ranked, str, 12))
    assert Counter(pages[0])["loud"] == 3
    assert len(pages[0]) == 12
    assert sorted(story for page in pages for story in page) == sorted(ranked)


def test_a_lone_owner_fills_the_page():
    assert len(next(deal_pages(["only"] * 50, str, 12))) == 12


def test_deaths_reported_by_a_stranger_outweigh_a_large_outlets_light_item():
    shooting = summarise([member(1, "witness", importance=0.1, urgency=0.8, reason="deaths")])
    celebrity = summarise([member(2, "outlet", importance=0.8, urgency=0.4)])
    assert shooting.weight > celebrity.weight
    assert (shooting.reason, celebrity.reason) == ("deaths", "")


def story(weight, account_key=None, accounts=1, reason="", age=0):
    return SimpleNamespace(weight=weight, heat=weight - age, account_key=account_key, accounts=accounts, reason=reason)


def test_an_event_of_one_story_has_its_points_and_reason():
    assert summarise_event([story(4, reason="order", age=1)]) == ("order", 4, 3)


def test_an_event_gains_from_further_accounts_and_not_from_one_accounts_many_stories():
    assert summarise_event([story(4, 1), story(3, 1), story(4, 1)]).weight == 4
    assert 4 < summarise_event([story(4, 1), story(4, 2)]).weight < 5


def test_an_event_that_keeps_growing_is_hotter_than_one_that_flared_and_stopped():
    growing = summarise_event([story(4, key) for key in range(1, 5)])
    stopped = summarise_event([story(4, 1), *(story(4, key, age=6) for key in range(2, 5))])
    assert growing.weight == stopped.weight
    assert growing.heat > stopped.heat + 1


def test_an_events_reason_is_the_gravest_that_several_accounts_give():
    injuries = story(6, accounts=5, reason="injuries")
    assert summarise_event([injuries, story(3, reason="deaths")]).reason == "injuries"
    assert summarise_event([injuries, story(3, accounts=2, reason="deaths")]).reason == "deaths"


def test_a_storys_lead_post_gives_its_standing_toll():
    given = [None, {"dead": 1}, {"dead": 1}, {"dead": 4}, {"dead": 4}, None, {"dead": 1}]
    members = [member(key, f"desk{key}", figures=figures) for key, figures in enumerate(given, 1)]
    assert summarise(members).lead.figures == {"dead": 4}
