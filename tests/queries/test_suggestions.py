from datetime import timedelta

import pytest
from django.utils import timezone

from judging.feeds.headlines import store_news
from judging.feeds.item import Item
from judging.feeds.models import Headline
from judging.queries.models import Query, Suggestion
from judging.queries.suggestions.keywords import HeadlineText, describe
from judging.queries.suggestions.review import recent_suggestions
from tests.factories import make_post
from tests.feeds.imports import import_headlines
from twitrank.core.progress import Progress

PAGE = "/queries/suggested/"
QUAKE = [
    "Earthquake kills dozens in Lisbon as buildings collapse",
    "Lisbon earthquake: rescuers search collapsed buildings",
    "Portugal Mourns After Deadly Lisbon Earthquake",
]
OTHERS = ["Nurses vote to strike over pay", "Drought cuts coffee harvest in Brazil"]


@pytest.fixture
def publish(run_jobs):
    def publish(*titles, hours_ago=1):
        when = timezone.now() - timedelta(hours=hours_ago)
        store_news(Item(title, site=f"{n}.example", published_at=when) for n, title in enumerate(titles))
        run_jobs()
        return list(recent_suggestions())

    return publish


def submit(client, action, chosen, **edits):
    """Sends the form as a browser would, with every row's fields."""
    data = {"action": action, "chosen": [each.pk for each in chosen], "shown": []}
    for form in client.get(PAGE).context["forms"]:
        data["shown"].append(form.instance.pk)
        data |= {field.html_name: field.value() for field in form}
        data[f"{form.prefix}-event_time"] = f"{form.instance.event_time:%Y-%m-%dT%H:%M}"
    return client.post(PAGE, data | {f"{chosen[0].pk}-{name}": value for name, value in edits.items()})


def test_outlets_on_one_event_make_one_suggestion_with_words_place_and_time(publish):
    first, *rest = publish(*OTHERS, *QUAKE)
    assert (first.outlets, len(rest), first.place) == (3, 2, "Lisbon, Portugal")
    assert {"lisbon", "earthquake"} <= set(first.words.lower().split())
    assert timedelta(hours=7) <= timezone.now() - first.event_time <= timedelta(hours=8, minutes=5)


def test_chinese_headlines_are_grouped_and_cut_into_words(publish):
    first, _ = publish("武汉遭遇特大暴雨 多条地铁停运", "暴雨致武汉地铁停运", "央行宣布下调存款准备金率")
    assert (first.outlets, first.place) == (2, "Wuhan, Hubei, China")
    assert {"武汉", "暴雨"} <= set(first.words.split())


def test_the_same_words_weeks_apart_are_two_events(publish):
    publish(QUAKE[0], hours_ago=500)
    assert [each.headline for each in publish(QUAKE[1])] == [QUAKE[1], QUAKE[0]]


def test_the_name_of_a_column_ties_nothing_together(publish):
    assert len(publish("Morning Briefing: Coffee dearer", "Morning Briefing: Nurses strike")) == 2


def test_tagged_names_and_places_are_used():
    wording = describe([HeadlineText("Baker Wins Harbour Election", names=["Ada Baker"], places=["Lyon, France"])])
    assert "Baker" in wording.words.split() and wording.place.startswith("Lyon")


def test_a_town_in_no_list_is_still_the_place():
    assert describe([HeadlineText("Builders find medieval boat in Wrackham")]).place == "Wrackham"


def test_real_feeds_give_two_to_five_words_and_meet_across_outlets(shared, run_jobs):
    for path in (shared / "samples/feeds").iterdir():
        import_headlines(path, Progress())
    run_jobs()
    assert all(2 <= len(each.words.split()) <= 5 for each in Suggestion.objects.all())
    widest = recent_suggestions().first()
    assert widest.outlets == 3 and "Pistorius" in widest.words


def test_accepting_makes_queries_with_the_edits_and_draws_their_posts(as_admin, publish, run_jobs):
    suggestions = publish(*QUAKE, *OTHERS)
    make_post("A tremor shook Lisbon", created_at=timezone.now())
    submit(as_admin, "accept", suggestions[:2], words="Lisbon tremor")
    as_admin.post(PAGE, {"action": "accept", "chosen": [suggestions[0].pk]})
    run_jobs()
    query = Query.objects.get(words="Lisbon tremor")
    assert (Query.objects.count(), query.candidates.count(), recent_suggestions().count()) == (2, 1, 1)
    assert (query.place, query.event_time) == ("Lisbon, Portugal", suggestions[0].event_time)
    assert query.headline in QUAKE


def test_a_bad_edit_changes_nothing(as_admin, publish):
    page = submit(as_admin, "accept", publish(*OTHERS), words="?!")
    assert "at least one word" in page.text and not Query.objects.exists()


def test_a_dismissed_event_stays_dismissed_until_it_is_brought_back(as_admin, publish):
    (suggestion,) = publish(QUAKE[0])
    submit(as_admin, "dismiss", [suggestion])
    assert publish(QUAKE[1]) == []
    as_admin.post(f"{PAGE}?show=dismissed", {"action": "restore", "chosen": [suggestion.pk]})
    assert recent_suggestions().get().size == 2


def test_later_headlines_leave_an_edit_alone(as_admin, publish):
    submit(as_admin, "save", publish(QUAKE[0]), words="my own words")
    assert [(each.words, each.size) for each in publish(QUAKE[1])] == [("my own words", 2)]


def test_pasted_headlines_become_suggestions(as_admin, run_jobs):
    as_admin.post("/queries/paste/", {"lines": "\n".join(QUAKE + OTHERS), "as": "headlines"})
    run_jobs()
    assert (Headline.objects.count(), Suggestion.objects.count(), Query.objects.count()) == (5, 3, 0)


def test_hostile_headlines_stay_text_and_queries_do_not_grow_with_rows(as_admin, publish, count_queries):
    publish('"><script>alert(1)</script> storm')
    few = count_queries(as_admin, PAGE)
    publish(*QUAKE, *OTHERS)
    assert count_queries(as_admin, PAGE) == few
    assert "<script>alert" not in as_admin.get(PAGE).text
