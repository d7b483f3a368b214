"""Everything is read from the environment; docs/deployment.md lists the variables."""

from twitrank.settings.base import *  # noqa: F403
from twitrank.settings.platforms import *  # noqa: F403
from twitrank.settings.services import *  # noqa: F403
from twitrank.settings.web import *  # noqa: F403
