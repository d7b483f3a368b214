"""The tasks that train each kind of model. Their apps lie above this one, and enter them from their `tasks.py`."""

from ranking.registry.kinds import Kind
from twitrank.jobs.registry import Task

TRAINERS: dict[Kind, Task] = {}
RETRAINERS: dict[Kind, Task] = {}  # for training that no person asked for
