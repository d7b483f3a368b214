import io

import pytest
from django.core.management import call_command


@pytest.fixture
def twitrank(db):
    """Runs a command, and returns what it wrote to standard output and to standard error."""

    def run(*arguments):
        out, err = io.StringIO(), io.StringIO()
        call_command(*map(str, arguments), stdout=out, stderr=err)
        return out.getvalue(), err.getvalue()

    return run
