"""For a site whose workers know the tests' tasks."""

from twitrank.settings import *  # noqa: F403
from twitrank.settings import INSTALLED_APPS

INSTALLED_APPS.append("tests.jobs")
