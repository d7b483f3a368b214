"""What each kind of model's app does for the registry. Those apps lie above this one, and enter it in `tasks.py`."""

from collections.abc import Callable

from ranking.registry.kinds import Kind
from ranking.registry.models import ModelVersion
from twitrank.jobs.registry import Task

TRAINERS: dict[Kind, Task] = {}
RETRAINERS: dict[Kind, Task] = {}  # for training that no person asked for
GO_LIVE_CHECKS: dict[Kind, Callable[[ModelVersion], None]] = {}  # each raises UserError to refuse a version
