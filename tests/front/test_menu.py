"""The menu, and jobs on the pages that started them."""

import pytest
from django.test import Client

from tests.factories import make_user, signed_in
from twitrank.jobs.models import Job
from twitrank.people.models import Role


def labels(response, part):
    return [link.label + "*" * link.is_current for link in response.context["menu"][part]]


@pytest.mark.parametrize(
    ("role", "sections"),
    [
        (Role.READER, ["News", "Beats", "Search*"]),
        (Role.EDITOR, ["News", "Beats", "Search*", "Judge"]),
        (Role.ADMIN, ["News", "Beats", "Search*", "Judge", "Collect", "Manage"]),
    ],
)
def test_each_role_has_its_sections(db, role, sections):
    assert labels(signed_in(make_user("person", role)).get("/search/"), "sections") == sections


def test_a_visitor_is_offered_only_what_is_public(db, settings):
    settings.PUBLIC = True
    assert labels(Client().get("/news/"), "sections") == ["News*", "Search"]


@pytest.mark.parametrize(
    ("address", "pages"),
    [
        ("/news/doubtful/", ["Grade posts", "News or not*", "Queries", "Grades"]),
        ("/team/review/", ["Grade posts", "News or not", "Queries", "Grades*"]),
        ("/sources/accounts/", ["Files", "Platforms*", "Headlines"]),
        ("/news/", []),
    ],
)
def test_a_section_lists_its_pages(as_admin, address, pages):
    assert labels(as_admin.get(address), "pages") == pages


@pytest.mark.parametrize(
    ("referrer", "page"), [("http://testserver/experts/", "/experts/"), ("https://example.org/x/", "/models/")]
)
def test_a_job_shows_on_the_page_that_started_it(as_admin, referrer, page):
    form = {"kind": "ranker", "method": "logistic"}
    response = as_admin.post("/models/train/", form, headers={"Referer": referrer}, follow=True)
    job = Job.objects.get()
    assert response.redirect_chain == [(f"{page}?job={job.pk}", 302)]
    assert f'id="job-{job.pk}"' in response.text


def test_only_an_admin_sees_a_job_that_an_address_names(as_admin, as_editor):
    as_admin.post("/models/train/", {"kind": "ranker", "method": "logistic"})
    address = f"/news/?job={Job.objects.get().pk}"
    assert ["Train the ranker" in client.get(address).text for client in (as_admin, as_editor)] == [True, False]
