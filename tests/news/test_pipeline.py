from datetime import timedelta

import pytest
from django.utils import timezone

from ranking.news.decisions import actions, memberships
from ranking.news.models import Action, DoubtfulPost, NewsState, PendingPost, Report, Story
from ranking.news.pipeline import backlog, steps, storage
from ranking.news.pipeline.neighbours import group_outcomes
from ranking.news.pipeline.outcomes import outcomes_of
from tests.factories import NOON, make_post, make_posts, make_record
from tests.news.newsroom import CHATTER, FERRY, FERRY_AGAIN, RATES, UNSURE, story_of, unrelated
from tests.news.newsroom import newsroom_fixture as newsroom_fixture
from twitrank.jobs.models import Job
from twitrank.platforms.records import Deletion
from twitrank.posts.removal import remove_posts
from twitrank.posts.store import store


def test_storing_posts_wakes_a_job_that_makes_stories_of_the_news(newsroom, run_jobs):
    ferry, chatter, rates = make_posts(FERRY, CHATTER, RATES)
    run_jobs()
    again = make_post(FERRY_AGAIN, author="wire_desk")
    run_jobs()
    assert story_of(ferry) == story_of(again) != story_of(rates)
    assert story_of(chatter) is None
    assert (story_of(ferry).posts, story_of(ferry).accounts) == (2, 2)


def test_the_newest_posts_are_scored_first_and_older_ones_still_join_them(newsroom, monkeypatch):
    monkeypatch.setattr(steps, "BATCH", 1)
    newest = make_post(FERRY_AGAIN, created_at=NOON + timedelta(hours=2))
    oldest = make_post(FERRY, created_at=NOON, author="first_witness")
    make_posts(RATES, CHATTER, created_at=NOON + timedelta(hours=1))
    steps.step()
    assert story_of(newest) and not story_of(oldest)
    newsroom.work()
    assert story_of(oldest) == story_of(newest)
    assert story_of(oldest).sources[0] == oldest.account_id


def test_posts_scattered_through_an_archive_each_meet_their_own_neighbours(newsroom, monkeypatch):
    monkeypatch.setattr(steps, "NEIGHBOURS", 6)
    early = newsroom.story(FERRY, created_at=NOON)
    newsroom.publish(*map(unrelated, range(20)), created_at=NOON + timedelta(hours=1))
    late = make_post(FERRY_AGAIN, created_at=NOON + timedelta(minutes=1))
    newsroom.publish(RATES, created_at=NOON + timedelta(hours=2))
    assert story_of(late) == early


def test_a_step_that_is_killed_half_way_loses_and_doubles_nothing(newsroom, monkeypatch):
    newsroom.work()
    make_posts(FERRY, RATES, FERRY_AGAIN, FERRY)
    saved = []

    def die_on_the_third(news, step, save=storage._save_reports):
        changed = save(news, step)
        saved.append(news)
        if len(saved) == 3:
            raise KeyboardInterrupt
        return changed

    monkeypatch.setattr(storage, "_PIECE", 1)
    monkeypatch.setattr(storage, "_save_reports", die_on_the_third)
    with pytest.raises(KeyboardInterrupt):
        steps.step()
    assert Report.objects.count() == 2
    newsroom.work()
    assert sorted(Story.objects.values_list("posts", flat=True)) == [1, 3]


def computed_but_not_saved(newsroom, *texts):
    newsroom.work()
    posts = make_posts(*texts)
    backlog.add_stored()
    outcomes = outcomes_of(backlog.newest(10), newsroom)
    grouping = group_outcomes(outcomes)
    return posts, lambda: storage.save(outcomes, grouping)


def test_two_workers_on_the_same_posts_make_each_story_once(newsroom):
    _, finish = computed_but_not_saved(newsroom, FERRY, FERRY_AGAIN)
    newsroom.work()
    finish()
    assert list(Story.objects.values_list("posts", flat=True)) == [2]


def test_a_post_erased_or_marked_while_it_is_being_scored_never_reaches_the_page(newsroom, editor):
    (ferry, rates), finish = computed_but_not_saved(newsroom, FERRY, RATES)
    store([Deletion("x", ferry.source_id)])
    actions.answer(rates.pk, editor, Action.NOT_NEWS)
    finish()
    assert not Story.objects.exists()


def test_a_new_model_rescores_in_place_while_the_page_stays_whole(newsroom, monkeypatch):
    ferry, rates, chatter = newsroom.publish(FERRY, RATES, CHATTER)
    kept = story_of(ferry)
    monkeypatch.setattr(steps, "BATCH", 1)
    newsroom.rejects = "bank"
    newsroom.go_live()
    while steps.step():
        assert story_of(ferry) == kept
    assert story_of(rates) is None
    assert story_of(chatter)


def test_editors_decisions_outlast_a_new_model(newsroom, editor):
    pinned, marked, rejected, hidden = newsroom.publish(FERRY, CHATTER + " off", RATES, "Mill burns off the coast road")
    actions.decide(story_of(pinned).pk, editor, Action.PIN)
    actions.decide(story_of(hidden).pk, editor, Action.HIDE)
    actions.answer(marked.pk, editor, Action.NEWS)
    actions.answer(rejected.pk, editor, Action.NOT_NEWS)
    for newsroom.rejects in ("off", "nothing"):
        newsroom.go_live()
        newsroom.work()
        assert story_of(pinned).pinned_at and story_of(hidden).hidden and story_of(marked)
        assert story_of(rejected) is None


def test_rescoring_goes_on_past_erased_posts(newsroom, monkeypatch):
    chatter, *erased = newsroom.publish(CHATTER, FERRY, RATES, FERRY_AGAIN)
    store([Deletion("x", post.source_id) for post in erased])
    monkeypatch.setattr(steps, "BATCH", 1)
    newsroom.rejects = "nothing"
    newsroom.go_live()
    newsroom.work()
    assert story_of(chatter)


def test_an_erased_post_leaves_its_story_with_all_that_came_from_its_text(newsroom):
    posts = newsroom.publish(FERRY, FERRY_AGAIN, UNSURE)
    lead = story_of(posts[0]).lead
    store([Deletion("x", lead.source_id), Deletion("x", posts[2].source_id)])
    story = Story.objects.get()
    assert story.lead != lead and story.posts == 1
    assert not Report.objects.filter(post=lead).exists()
    assert not DoubtfulPost.objects.exists()


def test_removal_takes_whole_stories_but_spares_editors_work(newsroom, editor):
    posts = newsroom.publish(FERRY, RATES, CHATTER, unrelated(1))
    actions.decide(story_of(posts[1]).pk, editor, Action.FALSE)
    actions.answer(posts[2].pk, editor, Action.NOT_NEWS)
    actions.answer(posts[3].pk, editor, Action.RATE, 4)
    assert remove_posts([post.pk for post in posts]) == 1
    assert Story.objects.count() == 2


def test_a_post_that_gets_its_date_later_keeps_its_story(newsroom):
    story = newsroom.story(FERRY, id="77", created_at=None)
    store([make_record(FERRY, id="77", created_at=NOON)])
    newsroom.work()
    assert list(Story.objects.values_list("pk", "first_at")) == [(story.pk, NOON)]


def test_a_post_dated_in_the_future_counts_as_new_and_no_more(newsroom):
    assert newsroom.story(FERRY, created_at=timezone.now() + timedelta(days=400)).last_at <= timezone.now()


def test_posts_in_a_language_without_a_model_are_counted_until_it_has_one(newsroom):
    posts = newsroom.publish("Un ferry coule au large", "La banque relève ses taux", language="fr")
    assert NewsState.current().unscored == {"fr": 2}
    assert not Story.objects.exists()
    store([Deletion("x", posts[0].source_id)])
    assert NewsState.current().unscored == {"fr": 1}
    newsroom.languages = ("fr",)
    newsroom.go_live()
    newsroom.work()
    assert NewsState.current().unscored == {}
    assert story_of(posts[1])


def test_a_long_backlog_gives_way_to_other_jobs_and_still_ends(newsroom, run_jobs, monkeypatch):
    monkeypatch.setattr(steps, "BATCH", 2)
    monkeypatch.setattr(steps, "_SECONDS_A_TURN", -1)
    make_posts(*map(unrelated, range(5)))
    turns = [job for job in run_jobs() if job.key == "news-pipeline"]
    assert len(turns) == 4
    assert turns[-1].message == "Scored 5 posts."
    assert not PendingPost.objects.exists()


@pytest.fixture
def long_backlog(newsroom, monkeypatch):
    monkeypatch.setattr(steps, "BATCH", 2)
    monkeypatch.setattr(steps, "_SECONDS_A_TURN", -1)
    monkeypatch.setattr(backlog, "_LONG", 4)
    return make_posts(*map(unrelated, range(40)))


def scored_by(jobs):
    """The number of posts, for each task."""
    return {job.task: int(job.message.split()[1]) for job in jobs if job.task.startswith("news.score")}


def test_a_second_worker_scores_a_long_backlog_from_its_other_end(long_backlog, newsroom, run_jobs):
    shares = scored_by(run_jobs())
    assert 0 < shares["news.score_oldest"] == 40 - shares["news.score_posts"]
    assert len({story_of(post).pk for post in long_backlog}) == 40

    newsroom.rejects = "mill"
    newsroom.go_live()
    shares = scored_by(run_jobs())
    assert 0 < shares["news.score_oldest"] == 40 - shares["news.score_posts"]
    assert not Story.objects.exists()


def test_the_second_worker_stands_aside_while_other_slow_work_runs(long_backlog, run_jobs):
    Job.objects.create(
        task="news.train", queue="slow", state="running", next_run_at=timezone.now() + timedelta(hours=1)
    )
    assert scored_by(run_jobs()) == {"news.score_posts": 40}


def test_a_viral_story_is_summed_up_from_a_sample_that_keeps_its_reports(newsroom, as_reader, monkeypatch):
    monkeypatch.setattr("ranking.news.stories._READ_WHOLE", 10)
    story = newsroom.story(FERRY, author="wire_desk")
    make_posts(*[f"RT @wire_desk: {FERRY}"] * 30, author="fan")
    make_post(FERRY_AGAIN, author="deckhand")
    newsroom.publish(*[FERRY] * 30, author="copier")
    story.refresh_from_db()
    assert (story.posts, story.accounts) == (62, 2)
    entries = as_reader.get(story.get_absolute_url()).context["entries"]
    assert [entry.role for entry in entries] == ["first", *["repost"] * 30, "independent", *["copy"] * 8]


def test_scoring_looks_for_no_edited_story_until_an_editor_has_decided_something(newsroom, editor, monkeypatch):
    fingerprinted = []
    monkeypatch.setattr(memberships, "fingerprint", lambda words, *rest: fingerprinted.append(words) or 1)
    story = newsroom.story(FERRY)
    assert fingerprinted == []

    actions.decide(story.pk, editor, Action.PIN)
    fingerprinted.clear()
    newsroom.publish(FERRY, author="another")
    assert fingerprinted
