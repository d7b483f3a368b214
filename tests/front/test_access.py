"""Walks every URL as a stranger, a reader, an editor and an admin."""

import re

import pytest
from django.test import Client
from django.urls import get_resolver

from tests.factories import signed_in

# The rules are stated here a second time, so that opening a page up takes two deliberate changes.
RULES = {
    "anyone": r"/(health|login|logout|welcome/1|join/1)/",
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
