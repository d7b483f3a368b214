from datetime import UTC, datetime, timedelta

import pytest

from judging.queries.edits import create_query
from judging.queries.models import Query
from tests.factories import NOON, make_post, make_posts

HOSTILE = '<script>alert("x")</script> flood'


def paste(client, lines):
    return client.post("/queries/paste/", {"lines": lines, "as": "queries"})


def test_an_admin_adds_a_query_and_sees_its_posts_at_once(as_admin, admin):
    make_post("Bristol harbour is on fire")
    page = as_admin.post("/queries/new/", {"words": " Bristol  fire ", "event_time": "2026-03-02T09:00"}, follow=True)
    query = Query.objects.get()
    assert (query.words, query.place, query.created_by) == ("Bristol fire", "Bristol, England, United Kingdom", admin)
    assert query.ends_at == datetime(2026, 3, 16, 9, tzinfo=UTC)
    assert "harbour is on" in page.text


def test_a_search_can_be_made_a_query(as_admin):
    page = as_admin.get("/queries/new/?words=harbour+fire").text
    assert 'value="harbour fire"' in page and 'name="window_days" value="14"' in page


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"words": "?!"}, "at least one word"),
        ({"event_time": "01/02/2026"}, "cannot be read"),
        ({"event_time": "9999-12-31T00:00"}, "start"),
        ({"window_days": "0"}, "greater than or equal to 1"),
        ({"words": "a\0b"}, "Null characters"),
    ],
)
def test_bad_input_is_explained_and_nothing_is_saved(as_admin, fields, cause):
    errors = as_admin.post("/queries/new/", {"words": "flood", **fields}).context["form"].errors
    assert cause in errors.as_text() and not Query.objects.exists()


def test_sending_the_form_twice_makes_one_query(as_admin):
    for _ in range(2):
        page = as_admin.post("/queries/new/", {"words": "flood"})
    assert Query.objects.count() == 1 and "already a query" in page.text


def test_an_edit_changes_only_what_was_changed(as_admin):
    query = create_query("flood", event_time=NOON + timedelta(seconds=42), window_days=3)
    as_admin.post(f"/queries/{query.pk}/edit/", {"words": "flood", "event_time": "2026-03-02T12:00", "place": "Leeds"})
    query.refresh_from_db()
    assert (query.place, query.event_time.second, query.window_days) == ("Leeds", 42, 3)


def test_an_empty_query_says_when_its_posts_were_written(as_admin):
    make_post("flood", created_at=NOON - timedelta(days=30))
    assert "from 31 Jan 2026" in as_admin.get(create_query("flood", event_time=NOON).get_absolute_url()).text


def test_a_pasted_list_may_be_typed_numbered_or_from_a_spreadsheet(as_admin, run_jobs):
    make_post("harbour fire")
    lines = (
        "Query\tPlace\tStart\n1. harbour fire\n\n- dam burst | Leeds | 2 March 2026\nrail strike\t\t2026-03-02 12:00"
    )
    paste(as_admin, lines + "\n武汉 暴雨｜2026-03-02\nharbour fire")
    run_jobs()
    midnight = NOON.replace(hour=0)
    assert list(Query.objects.order_by("pk").values_list("words", "place", "event_time")) == [
        ("harbour fire", "", None),
        ("dam burst", "Leeds", midnight),
        ("rail strike", "", NOON),
        ("武汉 暴雨", "Wuhan, Hubei, China", midnight),
    ]
    assert Query.objects.get(words="harbour fire").candidates.count() == 1


def test_a_bad_pasted_line_is_named_and_the_list_is_kept_for_mending(as_admin):
    page = paste(as_admin, "harbour fire\ndam burst | Leeds | someday")
    assert "Line 2" in page.text and "harbour fire" in page.text and not Query.objects.exists()


def test_hostile_text_stays_text(as_admin):
    make_post(HOSTILE)
    query = create_query(HOSTILE, place=HOSTILE, description=HOSTILE, headline=HOSTILE)
    for address in ("/queries/", f"/queries/{query.pk}/", f"/queries/{query.pk}/edit/", f"/queries/?q={HOSTILE}%00"):
        text = as_admin.get(address).text
        assert "<script>alert" not in text and "&lt;" in text


def test_page_queries_do_not_grow_with_rows(as_admin, count_queries):
    make_posts("flood one", "storm one", "storm two", "storm three")
    flood = create_query("flood")
    few = count_queries(as_admin, "/queries/"), count_queries(as_admin, flood.get_absolute_url())
    storm = create_query("storm")
    assert (count_queries(as_admin, "/queries/"), count_queries(as_admin, storm.get_absolute_url())) == few
