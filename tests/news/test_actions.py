import pytest

from ranking.news.decisions import actions
from ranking.news.models import Action, ImportanceRating, NewsLabel, Story
from tests.news.newsroom import CHATTER, FERRY, FERRY_AGAIN, RATES, UNSURE, story_of, unrelated
from tests.news.newsroom import newsroom_fixture as newsroom_fixture
from twitrank.core.errors import UserError


def edit(client, story, **fields):
    return client.post(f"/news/{story.pk}/edit/", fields, follow=True)


def mark(client, post, **fields):
    return client.post(f"/news/posts/{post.pk}/", fields, follow=True)


def everywhere(client, story):
    addresses = ("/news/", "/news/?order=latest", "/news/?span=week", "/news/feed.atom", "/api/news")
    return [client.get(address).text for address in (*addresses, story.get_absolute_url())]


def test_a_pinned_story_leads_however_old(newsroom, as_editor):
    old = newsroom.story(FERRY)
    newsroom.publish("major " + RATES)
    edit(as_editor, old, action="pin")
    assert as_editor.get("/api/news").json()["stories"][0]["id"] == old.pk
    edit(as_editor, old, action="unpin")
    assert as_editor.get("/api/news").json()["stories"][1]["id"] == old.pk


def test_a_hidden_story_leaves_every_page_at_once_and_takes_later_posts_with_it(newsroom, as_editor, as_reader):
    story = newsroom.story(FERRY)
    assert all("Karsholm" in page for page in everywhere(as_reader, story))
    edit(as_editor, story, action="hide")
    assert not any("Karsholm" in page for page in everywhere(as_reader, story))
    newsroom.publish(FERRY_AGAIN)
    assert not any("Karsholm" in page for page in everywhere(as_reader, story))
    assert "Karsholm" in as_editor.get("/news/hidden/").text
    edit(as_editor, story, action="show")
    assert "Karsholm" in as_reader.get("/news/").text


@pytest.mark.parametrize("standing", ["confirmed", "disputed", "false"])
def test_a_mark_shows_wherever_the_story_does(newsroom, as_editor, as_reader, standing):
    story = newsroom.story(FERRY)
    signs = (f"standing {standing}", f"[{standing.title()}]", f'"mark": "{standing}"')
    for action, expected in (("unmark", False), (standing, True), ("unmark", False)):
        edit(as_editor, story, action=action)
        assert {any(sign in page for sign in signs) for page in everywhere(as_reader, story)} == {expected}


def test_merging_keeps_the_mark_and_the_old_address(newsroom, as_editor):
    kept, gone = newsroom.story(FERRY), newsroom.story(RATES, author="wire_desk")
    edit(as_editor, gone, action="disputed")
    edit(as_editor, kept, other=f"https://news.example/news/{gone.pk}/")
    assert list(Story.objects.values_list("pk", "accounts", "fact_check")) == [(kept.pk, 2, "disputed")]
    assert as_editor.get(gone.get_absolute_url()).url == kept.get_absolute_url()


def test_a_merge_that_would_undo_a_decision_is_refused(newsroom, editor):
    one, other = newsroom.story(FERRY).pk, newsroom.story(RATES).pk
    actions.decide(other, editor, Action.HIDE)
    with pytest.raises(UserError, match="hidden"):
        actions.merge(one, other, editor)
    actions.decide(one, editor, Action.CONFIRMED)
    actions.decide(other, editor, Action.FALSE)
    with pytest.raises(UserError, match="marked confirmed"):
        actions.merge(one, other, editor)


def test_a_split_stands_when_more_posts_come(newsroom, as_editor):
    first, second = newsroom.publish(FERRY, FERRY_AGAIN)
    edit(as_editor, story_of(first), action="split", post=[second.pk])
    _, copy = newsroom.publish("Karsholm ferry sinks: rescue of 40 passengers on board", FERRY_AGAIN)
    assert story_of(first) != story_of(second) == story_of(copy)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"action": "split"}, "tick some of its posts"),
        ({"other": "twelve"}, "must be a whole number"),
        ({"other": "987654"}, "no story 987654"),
        ({"action": "shred"}, "Choose what to do"),
    ],
)
def test_a_wrong_edit_says_why(newsroom, as_editor, fields, cause):
    assert cause in edit(as_editor, newsroom.story(FERRY), **fields).text


def test_an_editors_word_stands_for_the_post_until_taken_back(newsroom, as_editor, run_jobs):
    ferry, chatter = newsroom.publish(FERRY, CHATTER)
    address = story_of(ferry).get_absolute_url()
    assert mark(as_editor, ferry, mark="not-news", next=address).redirect_chain == [("/news/", 302)]
    assert story_of(ferry) is None
    mark(as_editor, chatter, mark="news")
    run_jobs()
    assert story_of(chatter) and not story_of(ferry)
    for post in (ferry, chatter):
        mark(as_editor, post, mark="clear")
    run_jobs()
    assert story_of(ferry) and not story_of(chatter)


def test_a_post_in_any_language_can_be_marked_as_news(newsroom, editor):
    [post] = newsroom.publish("Un ferry coule au large", language="fr")
    actions.answer(post.pk, editor, Action.NEWS)
    newsroom.work()
    assert story_of(post).language == "fr"


def test_each_editor_has_one_rating_a_post(newsroom, as_editor, as_admin):
    [post] = newsroom.publish(FERRY)
    for client, rating in ((as_editor, 2), (as_editor, 5), (as_admin, 3)):
        mark(client, post, rating=rating)
    assert sorted(ImportanceRating.objects.values_list("value", flat=True)) == [3, 5]
    mark(as_admin, post, rating="")
    assert ImportanceRating.objects.count() == 1


@pytest.mark.parametrize("fields", [{}, {"mark": "perhaps"}, {"mark": "news", "rating": "6"}])
def test_a_wrong_mark_saves_nothing(newsroom, as_editor, fields):
    assert mark(as_editor, newsroom.publish(FERRY)[0], **fields).status_code == 400
    assert not NewsLabel.objects.exists()


def test_a_form_never_sends_an_editor_to_another_site(newsroom, as_editor):
    assert edit(as_editor, newsroom.story(FERRY), action="pin", next="//example.org/").redirect_chain[0][0] == "/news/"


def test_readers_cannot_edit_and_are_shown_no_tools(newsroom, as_editor, as_reader):
    story = newsroom.story(FERRY)
    assert "formaction" in as_editor.get("/news/").text
    assert not any("formaction" in page for page in everywhere(as_reader, story))
    assert edit(as_reader, story, action="hide").status_code == 403
    assert mark(as_reader, story.lead, mark="not-news").status_code == 403


def asked(client, **parameters):
    return client.get("/news/doubtful/", parameters).context["queue"]


def test_the_queue_holds_doubtful_posts_until_they_are_marked(newsroom, as_editor):
    *_, unsure = newsroom.publish(FERRY, CHATTER, UNSURE)
    assert [question.post for question in asked(as_editor).questions] == [unsure]
    mark(as_editor, unsure, mark="not-news")
    newsroom.work()
    assert not asked(as_editor).questions


@pytest.mark.parametrize("words", ["", "maybe"])
def test_the_queue_pages_back_through_every_post(newsroom, as_editor, words):
    posts = newsroom.publish(*(f"maybe {unrelated(number)}" for number in range(30)))
    first = asked(as_editor, q=words)
    second = asked(as_editor, q=words, before=first.before)
    assert [question.post for question in first.questions + second.questions] == posts[::-1]
    assert second.before is None
