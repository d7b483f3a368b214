from datetime import timedelta

import pytest
from django.forms.models import model_to_dict

from ranking.news.decisions import actions
from ranking.news.models import Action, Decision, ImportanceRating, NewsLabel, Report, Story
from tests.factories import NOON, make_post, make_record
from tests.news.newsroom import CHATTER, FERRY, FERRY_AGAIN, RATES, UNSURE, story_of, unrelated
from tests.news.newsroom import newsroom_fixture as newsroom_fixture
from twitrank.core.progress import Progress
from twitrank.ops.expiry import expire
from twitrank.platforms.records import Deletion
from twitrank.posts.models import Import, Post
from twitrank.posts.removal import remove_posts
from twitrank.posts.store import store
from twitrank.posts.undo import undo_import

FERRY_CHATTER = f"lol {FERRY}"


def send(client, address, **fields):
    return client.post(address, fields, headers={"Accept": "application/json"})


def edit(client, story, **fields):
    return send(client, f"/news/{story.pk}/edit/", **fields)


def answer(client, post, **fields):
    return send(client, f"/news/posts/{post.pk}/", **fields)


def undo(client, response):
    return send(client, f"/news/decisions/{response.json()['decision']}/undo/")


def shown(client):
    return [(story["post"]["text"], story["mark"]) for story in client.get("/api/news").json()["stories"]]


def marks_in_search(client, words="ferry"):
    return {result["text"]: result["mark"] for result in client.get("/api/search", {"q": words}).json()["results"]}


def everything():
    return (
        [model_to_dict(story, exclude=["changed_at"]) for story in Story.objects.order_by("pk")],
        dict(Report.objects.values_list("pk", "story")),
        list(NewsLabel.objects.order_by("pk").values()),
        set(ImportanceRating.objects.values_list("post", "editor", "value", "rated_at")),
    )


@pytest.fixture
def debunked(newsroom, as_editor):
    """An imported story of one post, hidden and marked false."""
    store([make_record(FERRY, id="1")], Import.objects.create(name="ferry.csv"))
    newsroom.work()
    story = Story.objects.get()
    edit(as_editor, story, action="hide")
    edit(as_editor, story, action="false")
    return story


def reject_and_undo(newsroom, story, client):
    undo(client, answer(client, story.lead, mark="not-news"))


def reject_and_accept(newsroom, story, client):
    answer(client, story.lead, mark="not-news")
    answer(client, story.lead, mark="news")


def reject_and_copy(newsroom, story, client):
    answer(client, story.lead, mark="not-news")
    make_post(f"RT @witness: {FERRY}")


def undo_and_import_again(newsroom, story, client):
    undo_import(Import.objects.get(), Progress())
    store([make_record(FERRY, id="1")])


def delete_and_copy(newsroom, story, client):
    store([Deletion("x", "1")])
    assert not Story.objects.exists()
    make_post(f"{FERRY} https://t.co/abc", author="copier")


def delete_after_another_joins(newsroom, story, client):
    newsroom.publish(FERRY_AGAIN)
    store([Deletion("x", "1"), Deletion("x", Post.objects.latest("pk").source_id)])
    make_post(FERRY_AGAIN)


def expire_and_import_again(newsroom, story, client):
    expire(Progress(), days=1)
    store([make_record(FERRY, id="1")])


def retrain_while_rejected(newsroom, story, client):
    rejection = answer(client, story.lead, mark="not-news")
    newsroom.rejects = "Ferry"
    newsroom.go_live()
    newsroom.work()
    undo(client, rejection)


@pytest.mark.parametrize(
    "upheaval",
    [
        reject_and_undo,
        reject_and_accept,
        reject_and_copy,
        undo_and_import_again,
        delete_and_copy,
        delete_after_another_joins,
        expire_and_import_again,
        retrain_while_rejected,
    ],
)
def test_a_hidden_false_story_stays_so(newsroom, debunked, as_editor, as_reader, upheaval):
    upheaval(newsroom, debunked, as_editor)
    newsroom.work()
    assert shown(as_reader) == []
    assert list(Story.objects.values_list("pk", "hidden", "fact_check")) == [(debunked.pk, True, "false")]
    assert set(marks_in_search(as_reader).values()) == {"false"}


def test_the_same_words_months_later_are_other_news(newsroom, debunked, as_reader):
    store([Deletion("x", "1")])
    newsroom.publish(FERRY, created_at=NOON + timedelta(days=90))
    assert shown(as_reader) == [(FERRY, None)]


def test_posts_that_arrive_with_a_copy_join_its_story_too(newsroom, debunked):
    store([Deletion("x", "1")])
    newsroom.publish(FERRY_AGAIN, FERRY)
    assert list(Story.objects.values_list("pk", "posts", "hidden")) == [(debunked.pk, 2, True)]


def test_removal_spares_a_story_only_while_a_decision_is_in_force(newsroom, as_editor):
    hidden, shown_again, undone = (newsroom.story(text) for text in (FERRY, RATES, unrelated(1)))
    edit(as_editor, hidden, action="hide")
    edit(as_editor, shown_again, action="hide")
    edit(as_editor, shown_again, action="show")
    undo(as_editor, edit(as_editor, undone, action="pin"))
    remove_posts(list(Post.objects.values_list("pk", flat=True)))
    assert [post.text for post in Post.objects.all()] == [FERRY]
    assert "Its posts have been removed" in as_editor.get("/news/decisions/").text


def test_a_decision_says_who_did_what_to_which_posts_and_outlasts_its_undo(newsroom, editor, as_editor):
    posts = newsroom.publish(FERRY, FERRY_AGAIN)
    undo(as_editor, edit(as_editor, story_of(posts[0]), action="disputed"))
    decision, undoing = Decision.objects.all()
    assert (decision.editor, decision.action, undoing.undoes) == (editor, "disputed", decision)
    assert decision.made_at <= undoing.made_at
    assert {subject.post for subject in decision.subjects.all()} == set(posts)


@pytest.mark.parametrize("edited", [False, True])
@pytest.mark.parametrize(
    "act",
    [
        *(
            lambda client, posts, action=action: edit(client, story_of(posts[0]), action=action)
            for action in actions.SWITCHES
        ),
        lambda client, posts: edit(client, story_of(posts[0]), action="split", post=[posts[1].pk]),
        lambda client, posts: edit(client, story_of(posts[0]), other=story_of(posts[2]).pk),
        lambda client, posts: edit(client, story_of(posts[2]), other=story_of(posts[0]).pk),
        lambda client, posts: answer(client, posts[0], mark="not-news"),
        lambda client, posts: answer(client, posts[2], mark="not-news"),
        lambda client, posts: answer(client, posts[2], mark="news", rating=5),
        lambda client, posts: answer(client, posts[2], rating=""),
        lambda client, posts: answer(client, posts[3], mark="news"),
    ],
)
def test_undo_restores_exactly_what_stood_before(newsroom, as_editor, as_admin, as_reader, act, edited):
    posts = newsroom.publish(FERRY, FERRY_AGAIN, RATES, FERRY_CHATTER)
    if edited:
        edit(as_admin, story_of(posts[0]), action="disputed")
        edit(as_admin, story_of(posts[0]), action="pin")
        answer(as_admin, posts[2], mark="news", rating=1)
        answer(as_editor, posts[2], rating=2)
        newsroom.work()
    before = everything(), marks_in_search(as_reader)
    done = act(as_editor, posts)
    newsroom.work()
    assert undo(as_editor, done).status_code == 200
    newsroom.work()
    assert (everything(), marks_in_search(as_reader)) == before


def test_undoing_news_takes_the_post_off_the_page_though_its_story_was_marked_since(newsroom, as_editor, as_reader):
    [post] = newsroom.publish(CHATTER)
    answer(as_editor, post, mark="news")
    newsroom.work()
    edit(as_editor, story_of(post), action="false")
    answer(as_editor, post, mark="clear")
    newsroom.work()
    assert shown(as_reader) == []
    assert marks_in_search(as_reader, "toast") == {CHATTER: "false"}


def test_a_pinned_story_outlasts_a_new_model_and_the_undo_of_an_answer(newsroom, as_editor):
    [post] = newsroom.publish(FERRY)
    agreed = answer(as_editor, post, mark="news")
    newsroom.work()
    edit(as_editor, story_of(post), action="pin")
    newsroom.work()
    newsroom.rejects = "Ferry"
    newsroom.go_live()
    undo(as_editor, agreed)
    newsroom.work()
    assert story_of(post).pinned_at


def test_a_story_is_the_models_again_once_its_decisions_are_undone(newsroom, as_editor):
    pinned = edit(as_editor, newsroom.story(FERRY), action="pin")
    newsroom.rejects = "Ferry"
    newsroom.go_live()
    newsroom.work()
    undo(as_editor, pinned)
    newsroom.work()
    assert not Story.objects.exists()


def test_an_undone_answer_is_asked_about_again_at_once(newsroom, as_editor):
    [post] = newsroom.publish(UNSURE)
    given = answer(as_editor, post, mark="news")
    newsroom.work()
    undo(as_editor, given)
    assert [question.post for question in as_editor.get("/news/doubtful/").context["queue"].questions] == [post]


def test_nobody_undoes_a_colleagues_decision(newsroom, admin, as_editor, as_admin, as_reader):
    [post] = newsroom.publish(FERRY)
    mine = answer(as_editor, post, mark="news")
    theirs = answer(as_admin, post, mark="not-news")
    assert "only your own" in undo(as_editor, theirs).json()["error"]
    assert undo(as_reader, theirs).status_code == 403
    assert undo(as_editor, mine).json() == undo(as_editor, mine).json()
    assert "no answer" in answer(as_editor, post, mark="clear").json()["error"]
    assert list(NewsLabel.objects.values_list("editor", "is_news")) == [(admin.pk, False)]


def test_a_story_that_two_editors_hid_stays_hidden_when_one_undoes(newsroom, as_editor, as_admin, as_reader):
    story = newsroom.story(FERRY)
    mine = edit(as_editor, story, action="hide", seen=0)
    edit(as_admin, story, action="hide", seen=0)
    undo(as_editor, mine)
    assert shown(as_reader) == []


def test_a_mark_is_undone_in_the_story_that_took_its_own_in(newsroom, as_editor, as_admin, as_reader):
    kept, gone = newsroom.story(FERRY), newsroom.story(RATES)
    marked = edit(as_editor, gone, action="false")
    edit(as_admin, kept, other=gone.pk)
    undo(as_editor, marked)
    assert [mark for _, mark in shown(as_reader)] == [None]


def test_undoing_a_merge_brings_back_addresses_and_takes_later_copies_along(newsroom, as_editor):
    kept, middle, first = (newsroom.story(text) for text in (RATES, FERRY, unrelated(1)))
    edit(as_editor, middle, other=first.pk)
    merged = edit(as_editor, kept, other=middle.pk)
    assert as_editor.get(first.get_absolute_url()).url == kept.get_absolute_url()
    [copy] = newsroom.publish(FERRY)
    undo(as_editor, merged)
    assert story_of(copy) == middle
    assert as_editor.get(first.get_absolute_url()).url == middle.get_absolute_url()


def test_a_split_is_not_undone_from_under_a_later_decision(newsroom, as_editor, as_admin):
    first, second = newsroom.publish(FERRY, FERRY_AGAIN)
    split = edit(as_editor, story_of(first), action="split", post=[second.pk])
    marked = edit(as_admin, story_of(second), action="false")
    assert "“Marked as false”, by admin" in undo(as_editor, split).json()["error"]
    undo(as_admin, marked)
    undo(as_editor, split)
    assert story_of(first) == story_of(second)


@pytest.mark.parametrize(
    ("theirs", "mine", "status"),
    [
        ({"action": "false"}, {"action": "confirmed"}, 409),
        ({"action": "false"}, {"action": "unmark"}, 409),
        ({"action": "hide"}, {"action": "show"}, 409),
        ({"action": "pin"}, {"action": "unpin"}, 409),
        ({"action": "false"}, {"action": "split"}, 409),
        ({"action": "split"}, {"action": "hide"}, 409),
        ({"action": "pin"}, {"mark": "not-news"}, 409),
        ({"mark": "not-news"}, {"mark": "news"}, 409),
        ({"action": "false"}, {"action": "pin"}, 200),
        ({"mark": "news"}, {"mark": "news"}, 200),
    ],
)
def test_a_stale_page_overrides_no_colleague_unseen(newsroom, as_editor, as_admin, theirs, mine, status):
    first, second, third = newsroom.publish(FERRY, FERRY_AGAIN, FERRY)
    story = story_of(first)

    def act(client, leaving, **fields):
        return answer(client, first, **fields) if "mark" in fields else edit(client, story, post=leaving.pk, **fields)

    seen = as_editor.get(story.get_absolute_url()).context["seen"]
    act(as_admin, second, **theirs)
    before = everything()
    response = act(as_editor, third, seen=seen, **mine)
    assert response.status_code == status
    if status == 409:
        assert "admin decided" in response.json()["error"] and everything() == before
        assert act(as_editor, third, seen=response.json()["seen"], **mine).status_code == 200


def test_undoing_news_takes_no_story_away_that_was_pinned_unseen(newsroom, as_editor, as_admin):
    [post] = newsroom.publish(CHATTER)
    given = answer(as_editor, post, mark="news").json()
    newsroom.work()
    edit(as_admin, story_of(post), action="pin")
    assert send(as_editor, f"/news/decisions/{given['decision']}/undo/", seen=given["seen"]).status_code == 409
    newsroom.work()
    assert story_of(post).pinned_at and not Decision.objects.filter(action=Action.UNDO)


def test_a_colleagues_undo_makes_a_page_stale_too(newsroom, as_editor, as_admin):
    story = newsroom.story(FERRY)
    edit(as_admin, story, action="false")
    cleared = edit(as_admin, story, action="unmark")
    undo(as_admin, cleared)
    fields = {"action": "confirmed", "seen": cleared.json()["seen"]}
    assert "admin took back" in as_editor.post(f"/news/{story.pk}/edit/", fields, follow=True).text
    assert Story.objects.get().fact_check == "false"


@pytest.mark.parametrize("address", ["/news/", "/news/hidden/", "/news/doubtful/", "/news/{story}/"])
def test_every_page_tells_its_forms_what_it_has_seen(newsroom, editor, as_editor, address):
    story = newsroom.story(FERRY)
    newsroom.publish(UNSURE)
    latest = actions.decide(story.pk, editor, Action.PIN)
    page = as_editor.get(address.format(story=story.pk)).text
    assert page.count(f'name="seen" value="{latest.pk}"') == page.count('name="next"') > 0


def test_a_form_that_is_sent_twice_decides_once(newsroom, as_editor):
    first, second, rates = newsroom.publish(FERRY, FERRY_AGAIN, RATES)
    story = story_of(first)
    for fields in ({"action": "pin"}, {"action": "split", "post": second.pk}, {"other": story_of(rates).pk}):
        assert edit(as_editor, story, seen=0, **fields).json() == edit(as_editor, story, seen=0, **fields).json()
    assert answer(as_editor, first, mark="news", seen=0).json() == answer(as_editor, first, mark="news", seen=0).json()
    assert Decision.objects.count() == 4


def test_undoing_a_repeated_answer_leaves_the_earlier_one(newsroom, as_editor):
    [post] = newsroom.publish(UNSURE)
    seen = answer(as_editor, post, mark="news").json()["seen"]
    undo(as_editor, answer(as_editor, post, mark="news", seen=seen))
    assert NewsLabel.objects.get().is_news


def test_a_new_story_never_gets_the_id_of_one_that_has_gone(newsroom, debunked, as_reader):
    store([Deletion("x", "1")])
    assert newsroom.story(RATES).pk > debunked.pk
    assert shown(as_reader) == [(RATES, None)]


def test_the_list_of_decisions_costs_the_same_queries_at_any_length(newsroom, editor, as_editor, count_queries):
    counts = []
    for numbers in (range(2), range(2, 8)):
        for number in numbers:
            actions.decide(newsroom.story(unrelated(number)).pk, editor, Action.PIN)
        counts.append(count_queries(as_editor, "/news/decisions/"))
    assert counts[0] == counts[1]
