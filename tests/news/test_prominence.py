from collections import Counter
from datetime import UTC, datetime, timedelta

from ranking.news.methods.prominence import Member, deal_pages, summarise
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
