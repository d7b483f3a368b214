import time
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from functools import partial

import pytest
from django.template import Context, Template

from judging.queries.models import Query
from judging.sources import poller
from judging.sources.accounts import handles_in
from judging.sources.budget import MonthlyBudget, next_month
from judging.sources.fetches import fetch_query, fetch_timelines
from judging.sources.models import Connection, Fetch, MonthlyCost
from tests.factories import make_post
from tests.fake_platforms.service import Answer, ago
from tests.fake_platforms.x import problem
from twitrank.core.errors import UserError
from twitrank.core.http import guarded_session
from twitrank.jobs.models import Job
from twitrank.jobs.queue import cancel
from twitrank.posts.models import Account, Post


@pytest.fixture
def query(db):
    return Query.objects.create(words="harbour fire", event_time=ago(days=1))


@pytest.fixture
def funded(x):
    Connection.change("x", monthly_budget=50)
    return x


def panel(query):
    return Template("{% load sources %}{% query_sources query %}").render(Context({"query": query}))


def ask(client, query, *platforms, **fields):
    return client.post(f"/sources/queries/{query.pk}/fetch/", {"platforms": platforms, "posts": 100} | fields)


def job_of(platform):
    return Job.objects.get(key=f"sources:{platform}")


def test_each_source_shows_what_it_brought_or_why_nothing(as_admin, query, funded, bluesky, mastodon, run_jobs):
    funded.publish_many(funded.join("witness"), "harbour fire", 12)
    ask(as_admin, query, "x", "bluesky", "mastodon", agreed="yes")
    run_jobs()
    assert list(query.candidates.values_list("source", flat=True)) == ["X"] * 12
    shown = panel(query)
    assert "12 posts, 12 added for grading" in shown
    assert "search needs a login" in shown
    assert "Searched #harbourfire #harbour #fire only, without a token" in shown


def test_a_querys_words_stay_text_in_the_panel_and_on_the_price_page(as_admin, funded):
    query = Query.objects.create(words="<script>alert(1)</script>")
    assert "<script>" not in panel(query)
    assert "<script>alert" not in ask(as_admin, query, "x").content.decode()


def test_x_spends_nothing_by_default(as_admin, query, x, run_jobs):
    with pytest.raises(UserError, match="no monthly budget"):
        fetch_query(query, "x", 100)
    ask(as_admin, query, "x", agreed="yes")
    run_jobs()
    assert not x.requests


def test_the_price_is_shown_before_anything_is_asked_of_x(as_admin, query, funded, run_jobs):
    assert "Spend up to $2.00" in ask(as_admin, query, "x").content.decode()
    run_jobs()
    assert not funded.requests


@pytest.mark.parametrize("posts", [10, 105, 130])
def test_a_fetch_and_its_second_reading_never_cost_more_than_the_estimate(query, funded, run_jobs, later, posts):
    for number in range(150):
        funded.publish(funded.join(f"witness_{number}"), "harbour fire", ago(minutes=5))
    fetch_query(query, "x", posts)
    run_jobs()
    assert posts - 10 < Post.objects.count() <= posts
    later(days=2)
    spent = MonthlyBudget("x").spent()
    assert spent == MonthlyBudget("x").prices.of(funded.posts_sent, funded.users_sent)
    assert spent <= MonthlyBudget("x").search_estimate(posts)


def test_asking_again_goes_on_where_it_stopped(query, funded, run_jobs):
    funded.publish_many(funded.join("witness"), "harbour fire", 50)
    for total in (20, 40, 50, 50):
        fetch_query(query, "x", 20)
        run_jobs()
        assert query.candidates.count() == funded.posts_sent == total


def test_an_edited_query_starts_afresh(query, funded, run_jobs):
    witness = funded.join("witness")
    funded.publish(witness, "dock blaze", ago(hours=3))
    funded.publish(witness, "harbour fire", ago(hours=1))
    for query.words in ("harbour fire", "dock blaze"):
        query.save()
        fetch_query(query, "x", 20)
        run_jobs()
    assert query.candidates.count() == 2


def test_a_used_up_budget_pauses_until_next_month_or_until_it_is_raised(as_admin, query, x, run_jobs):
    x.publish_many(x.join("witness"), "harbour fire", 200)
    MonthlyCost.objects.create(platform="x", month=date(2020, 1, 1), microdollars=10**9)
    Connection.change("x", monthly_budget=Decimal("0.60"))
    fetch_query(query, "x", 300)
    run_jobs()
    assert Decimal("0.45") <= MonthlyBudget("x").spent() <= Decimal("0.60")
    assert job_of("x").next_run_at == next_month()
    assert "budget of $0.60 for X is used up" in panel(query)
    as_admin.post("/sources/x/budget/", {"monthly_budget": "5"})
    run_jobs()
    assert query.candidates.count() == x.posts_sent == 200


def test_a_rate_limit_reschedules_the_job_which_then_misses_and_repeats_nothing(query, funded, run_jobs, later):
    funded.publish_many(funded.join("witness"), "harbour fire", 250)
    funded.allowance = 1
    fetch_query(query, "x", 1000)
    run_jobs()
    assert (job_of("x").state, job_of("x").next_run_at) == ("waiting", datetime.fromtimestamp(funded.reset, UTC))
    assert "rate limit is used up" in panel(query)
    fetch_query(query, "x", 1000)
    run_jobs()
    assert len(funded.requests) == 2  # a second click does not knock again
    funded.allowance = None
    later(minutes=11)
    assert query.candidates.count() == funded.posts_sent == 250


def test_an_outage_is_retried_ever_more_slowly(query, mastodon, run_jobs, later):
    mastodon.publish(mastodon.join("witness"), "#harbour fire")
    mastodon.failure = Answer(503, b"down")
    fetch_query(query, "mastodon", 100)
    run_jobs()
    assert "Mastodon has an outage" in panel(query)
    later(seconds=30)
    assert job_of("mastodon").next_run_at > ago(seconds=-40)
    mastodon.failure = None
    later(minutes=1)
    assert query.candidates.count() == 1
    assert Connection.of("mastodon").works


@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        (problem(402, "CreditsDepleted", "credits"), "has no credit"),
        (problem(401, "Unauthorized", ""), "did not accept"),
    ],
)
def test_no_credit_or_a_bad_key_waits_for_the_admin(as_admin, query, funded, run_jobs, later, failure, cause):
    funded.publish(funded.join("witness"), "harbour fire", ago(minutes=5))
    funded.failure = failure
    fetch_query(query, "x", 100)
    run_jobs(may_fail=True)
    later(days=1)
    assert len(funded.requests) == 1
    assert cause in job_of("x").message
    assert cause in panel(query)
    funded.failure = None
    as_admin.post("/sources/x/test/")
    run_jobs()
    assert query.candidates.count() == 1


def test_a_job_killed_between_a_page_and_its_cursor_loses_and_doubles_nothing(query, mastodon, run_jobs, monkeypatch):
    mastodon.publish_many(mastodon.join("witness"), "#harbour fire", 90)
    fetch_query(query, "mastodon", 500)

    def die(*args, **fields):
        raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(poller, "add_to_fetch", die)
        run_jobs()
    assert Post.objects.count() == 40
    run_jobs()
    assert Post.objects.count() == query.candidates.count() == Fetch.objects.get().brought == 90


def test_a_busy_hashtag_with_no_match_is_not_read_for_ever(query, mastodon, run_jobs, monkeypatch):
    monkeypatch.setattr(poller, "MAX_EMPTY_PAGES", 2)
    mastodon.publish_many(mastodon.join("witness"), "#fire in the hills", 200)
    fetch_query(query, "mastodon", 100)
    run_jobs()
    assert len([request for request in mastodon.requests if request.reply_headers]) == 2
    assert "no matching post" in panel(query)


def test_the_archive_is_asked_once_a_second_without_holding_the_worker(funded, run_jobs):
    funded.publish_many(funded.join("witness"), "harbour fire", 150, newest=ago(days=39))
    fetch_query(Query.objects.create(words="harbour fire", event_time=ago(days=40)), "x", 500)
    first = run_jobs()[0]
    assert first.state == "waiting"
    assert first.next_run_at - first.started_at >= timedelta(seconds=1)


def test_a_cancelled_job_is_not_shown_as_fetching(query, mastodon):
    fetch_query(query, "mastodon", 100)
    cancel(job_of("mastodon"))
    assert "failed or was cancelled" in panel(query)


def test_a_platform_that_was_never_asked_is_not_called_working(query, bluesky, run_jobs):
    fetch_query(query, "bluesky", 100)
    run_jobs()
    assert Connection.of("bluesky").works is None


def test_a_bad_request_for_posts_starts_nothing(as_admin, query, mastodon):
    for response in (
        ask(as_admin, query),
        ask(as_admin, query, "weibo"),
        ask(as_admin, query, "mastodon", posts=10**9),
    ):
        assert response.status_code == 302
    assert not Fetch.objects.exists()


def find(client, platform, text, **fields):
    return client.post("/sources/accounts/", {"platform": platform, "text": text, "most": 5, "posts_each": 30} | fields)


@pytest.mark.parametrize("platform", ["x", "bluesky", "mastodon"])
def test_accounts_are_found_by_words_and_their_timelines_fetched(as_admin, request, funded, platform, run_jobs):
    service = request.getfixturevalue(platform)
    for name, description in (("wire_desk", "News"), ("city_desk", "Local news"), ("gardener", "Roses")):
        service.publish_many(service.join(name, description), "A report", 40)
    find(as_admin, platform, "news", agreed="yes")
    run_jobs()
    assert sorted(account.posts.count() for account in Account.objects.all()) == [30, 30]
    assert MonthlyBudget("x").spent() <= MonthlyBudget("x").timelines_estimate(2, 30)


def test_a_handle_that_is_not_found_is_named(as_admin, bluesky, run_jobs):
    find(as_admin, "bluesky", f"@{bluesky.join('wire_desk').handle}, @nobody.example")
    assert "Not found, or not public: @nobody.example" in run_jobs()[0].log


def test_the_list_of_accounts_needs_no_more_queries_as_it_grows(as_admin, bluesky, run_jobs, count_queries):
    counts = []
    for name in ("one", "two", "three"):
        find(as_admin, "bluesky", f"@{bluesky.join(name).handle}", follow="on")
        run_jobs()
        counts.append([count_queries(as_admin, path) for path in ("/sources/accounts/", "/sources/")])
    assert counts[0] == counts[2]


def test_a_request_whose_reply_is_lost_counts_against_the_budget(query, x, run_jobs, later, monkeypatch):
    Connection.change("x", monthly_budget=2)
    monkeypatch.setattr("judging.sources.connections.guarded_session", partial(guarded_session, time_limit=0.05))
    monkeypatch.setattr(x, "search", lambda request, reach: time.sleep(0.1) or {})
    fetch_query(query, "x", 100)
    for _ in range(5):
        later(hours=1)
    assert sum(int(request.query["max_results"]) for request in x.requests) * Decimal("0.015") <= 2
    assert MonthlyBudget("x").spent() > Decimal("1.5")


def test_a_held_up_fetch_buys_only_what_the_edited_window_has(query, funded, run_jobs):
    witness = funded.join("witness")
    funded.publish_many(witness, "harbour fire", 12, newest=ago(hours=20))
    funded.publish_many(witness, "harbour fire", 3, newest=ago(hours=1))
    fetch_query(query, "x", 100)
    Query.objects.update(event_time=ago(hours=2))
    run_jobs()
    assert funded.posts_sent == query.candidates.count() == 3


def test_a_closed_query_spends_nothing(query, funded, run_jobs):
    fetch_query(query, "x", 100)
    Query.objects.update(closed_at=ago(seconds=1))
    run_jobs()
    assert funded.requests == []
    with pytest.raises(UserError, match="Reopen it"):
        fetch_query(Query.objects.get(), "x", 100)


def test_spent_and_left_add_up_to_the_budget(as_admin, funded):
    MonthlyBudget("x").reserve(Decimal("0.015"))
    [budget] = filter(None, (card["budget"] for card in as_admin.get("/sources/").context["cards"]))
    assert (budget["spent"], budget["left"]) == ("$0.02", "$49.98")


@pytest.mark.parametrize(("wanted", "brought"), [(100, 30), (30, 20)])
def test_a_timeline_goes_on_past_where_x_leaves_replies_out_within_the_price(funded, run_jobs, wanted, brought):
    funded.reach_without_replies, desk = 20, funded.join("wire_desk")
    for number in range(60):
        funded.publish(desk, f"Bulletin {number}", ago(days=5, minutes=number), is_reply=bool(number % 2))
    fetch_timelines([make_post(platform="x", author=desk.handle, author_id=str(desk.number)).account], wanted)
    run_jobs()
    assert (
        Post.objects.filter(
            text__startswith="Bulletin",
        ).count()
        == Fetch.objects.get().brought
        == brought
    )
    assert funded.posts_sent <= wanted


def test_a_source_that_cannot_search_is_not_ticked(query, bluesky, mastodon):
    ticked = [box.split('"')[1] for box in panel(query).split("value=")[1:] if "checked" in box.partition(">")[0]]
    assert ticked == ["mastodon"]


def test_a_profiles_address_stands_for_its_handle():
    pasted = "https://bsky.app/profile/desk.example, x.com/wire_desk?s=20 https://social.example/@desk/ @plain"
    assert handles_in(pasted) == ["desk.example", "wire_desk", "desk@social.example", "plain"]
    assert handles_in("harbour news") == []
