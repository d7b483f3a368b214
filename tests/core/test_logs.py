import logging

import pytest

from twitrank.core.logs import SecretlessFormatter, without_secrets


@pytest.mark.parametrize(
    "line",
    [
        "Gone: /join/s3cr3t",
        "Gone: /welcome/s3cr3t",
        "GET /news/feed.atom?token=s3cr3t&span=day",
        "Authorization: Bearer s3cr3t",
        '{"accessJwt": "s3cr3t"}',
        "cannot reach postgres://twitrank:s3cr3t@db/site",
        "cannot reach redis://:s3cr3t@cache:6379/0",
    ],
)
def test_secrets_are_blanked(line):
    assert without_secrets(line) == line.replace("s3cr3t", "[hidden]")


@pytest.mark.parametrize(("status", "traced"), [(403, False), (500, True)])
def test_only_a_fault_is_logged_with_its_traceback(status, traced):
    record = logging.makeLogRecord({"status_code": status, "exc_info": (KeyError, KeyError("why"), None)})
    assert ("KeyError" in SecretlessFormatter().format(record)) == traced
