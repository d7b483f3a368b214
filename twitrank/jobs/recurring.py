"""Keeps a recurring job alive. One that failed would stay stopped until somebody noticed."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.utils import timezone

from twitrank.errors import UserError
from twitrank.failures import plain_cause
from twitrank.jobs.queue import RunAgain

logger = logging.getLogger(__name__)

AFTER_A_FAULT = timedelta(minutes=5)


@contextmanager
def outliving_faults() -> Iterator[None]:
    """A full disk, a busy database or a fault only postpones the job. A UserError still ends it."""
    try:
        yield
    except (RunAgain, UserError):
        raise
    except Exception as error:
        raise RunAgain(timezone.now() + AFTER_A_FAULT, noted_cause(error)) from error


def noted_cause(error: Exception) -> str:
    """A line for the admin. Where there is no plain cause, the traceback goes to the log."""
    if cause := plain_cause(error):
        return cause
    logger.error("Recurring work failed, and will be tried again", exc_info=error)
    return "A fault in TwitRank; the log has more."
