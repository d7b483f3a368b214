"""Walks every URL as a stranger, a reader, an editor and an admin."""

import re

import pytest
from django.test import Client
from django.urls import get_resolver

from judging.desk.answers import SubmittedAnswer
from judging.desk.known_grades import set_known
from judging.desk.models import Answer, Claim, Editor, PracticeAnswer
from judging.projects.models import Project
from judging.queries.models import Query
from tests.desk.factories import as_sent
from tests.factories import make_post, signed_in

# The rules are stated here a second time, so that opening a page up takes two deliberate changes.
RULES = {
    "anyone": r"/(health|login|logout|welcome/1|join/1)/|/messages/1\.js",
    "reader data": r"/api/(complete|events|news|search)|/news/feed\.atom|/briefing/",
    "reader page": r"/|/pictures/.*|/search/|/news/(changes/|1/|events/1/)?|/(accounts|beats)/1/",
    "reader": r"/(account|beats|inbox)/.*",
    "editor": r"/judge/.*|/news/.+",
    "admin": r"/(setup|imports|golive|team|models|experts|queries|feeds|sources|destinations|jobs|people)/.*",
}
RANKS = {"anyone": 0, "reader data": 1, "reader page": 1, "reader": 1, "editor": 2, "admin": 3}


def routes(patterns=None, prefix="/"):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        path = prefix + re.sub("<[^>]+>", lambda part: "x" if "platform" in part[0] else "1", str(pattern.pattern))
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns, path)
        else:
            yield path, getattr(pattern.callback, "access_rule", None)


def refused(response):
    return response.status_code in (401, 403) or response.get("Location", "").startswith("/login/?next=")


@pytest.mark.parametrize(("path", "rule"), list(routes()))
def test_a_url_admits_exactly_those_that_its_rule_names(path, rule, reader, editor, admin, settings):
    assert rule is not None, "the view states no rule"
    assert rule == next((name for name, paths in RULES.items() if re.fullmatch(paths, path)), None)
    for rank, user in enumerate((None, reader, editor, admin)):
        for method in ("get", "post"):
            response = getattr(signed_in(user) if user else Client(), method)(path)
            assert refused(response) == (rank < RANKS[rule]), (user, method)
            assert response.status_code < 500

    settings.PUBLIC = True
    assert refused(Client().get(path)) == (rule not in ("anyone", "reader page", "reader data"))


def test_pages_carry_a_strict_policy_and_stay_out_of_shared_caches(as_reader):
    headers = as_reader.get("/").headers
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert not re.search(r"unsafe|\*|https?:", headers["Content-Security-Policy"])
    assert "private" in headers["Cache-Control"]


def test_a_change_from_another_site_is_refused(admin):
    client = signed_in(admin)
    client.handler.enforce_csrf_checks = True
    assert client.post("/people/", {"role": 3}).status_code == 403


def test_no_url_shows_or_changes_another_projects_work(editor, admin, settings):
    """Every object has the key that the routes are filled with, and each answer must be that for a missing one."""
    project = Project.objects.create(pk=1, name="Hushed study", guidelines="Hushed guidelines")
    query = Query.objects.create(pk=1, project=project, words="hushed event", criteria="Hushed criteria")
    known, waiting = (
        query.candidates.create(pk=key, post=make_post(f"Post number {key}"), copy_key=key) for key in (1, 2)
    )
    set_known(Editor.named("admin"), query, SubmittedAnswer(candidate=known.pk, grade=3), None, "Hushed explanation")
    query.assigned.add(editor)
    settings.PUBLIC = True
    form = {"project": 1, "candidate": 2, "answer-2": "3", "post": 1, "answer": "3"}
    body = {"page": "page", "want": 5, "holding": [1, 2], "progress": True, "answers": [as_sent(waiting, 3)]}

    def replies(client, path):
        asked = (
            client.get(path, {"project": 1, "query": 1, "answered": 1, "q": "hush" if "complete" in path else "post"}),
            client.get(path, form),
            client.post(path, form),
            client.post(path, body, content_type="application/json"),
        )
        texts = [reply.getvalue().decode(errors="replace") for reply in asked]
        assert not any("hushed" in text.lower() for text in texts), path
        as_json = [reply.json() | {"now": 0} for reply in asked if path.endswith("/sync/") and reply.status_code == 200]
        return [(reply.status_code, reply.get("Location")) for reply in asked], as_json

    paths = [path for path, rule in routes() if rule != "admin"]
    hidden = {path: replies(signed_in(editor), path) for path in paths}
    assert (Answer.objects.count(), Claim.objects.count(), PracticeAnswer.objects.count()) == (1, 0, 0)

    project.members.add(editor)
    assert "Hushed guidelines" in signed_in(editor).get("/judge/1/", follow=True).text
    project.members.clear()
    query.delete()
    desk = [path for path in paths if path.startswith("/judge/")]
    assert {path: replies(signed_in(editor), path) for path in desk} == {path: hidden[path] for path in desk}
