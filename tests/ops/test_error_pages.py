import errno

import pytest
from django.core.files.base import ContentFile

from tests.front.test_access import routes
from twitrank.core.sql import select
from twitrank.ops.views.error_pages import PlainCauseMiddleware

HUGE = "9" * 30
FIELDS = ("q", "page", "state", "token", "next", "username", "password", "label", "note", "role", "days")


@pytest.mark.parametrize("value", ["a\x00b", HUGE])
def test_no_url_breaks_on_a_nul_or_a_huge_number(as_admin, value):
    fields = dict.fromkeys(FIELDS, value)
    for path in (path.replace("/1/", f"/{HUGE}/") for path, _ in routes() if path != "/logout/"):
        assert as_admin.get(path, fields).status_code < 500, path
        assert as_admin.post(path, fields).status_code < 500, path


def test_a_value_that_the_database_refuses_is_the_requests_fault(db, rf):
    with pytest.raises(Exception, match=r"too large|out of range") as refusal:
        select("SELECT CAST(%s AS bigint)", [int(HUGE)])
    assert PlainCauseMiddleware(print).process_exception(rf.get("/"), refusal.value).status_code == 400


def test_a_disk_that_fills_before_the_view_is_named(as_admin, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("django.http.request.HttpRequest.parse_file_upload", full)
    as_admin.get("/imports/")
    as_admin.handler.enforce_csrf_checks, as_admin.raise_request_exception = True, False
    response = as_admin.post("/imports/", {"files": ContentFile(b"text", name="a.csv")})
    assert response.status_code == 507 and "disk is full" in response.text
