"""The work that each app declares in its `tasks.py`.

Jobs store a task's name and arguments, so changing either takes a migration; the function may move freely. Every
process loads these modules, so a task imports its work when it runs.
"""

import threading
from collections.abc import Callable
from dataclasses import dataclass

from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.jobs.models import OUTGOING, QUICK, SLOW

__all__ = ["OUTGOING", "QUICK", "SLOW", "STREAMS", "TASKS", "Task", "find_task", "stream", "task"]

TaskFunction = Callable[..., str | None]  # takes a Progress and the job's arguments; returns what to tell the user
Stream = Callable[[threading.Event], None]


@dataclass(frozen=True)
class Task:
    name: str
    queue: str
    function: TaskFunction


TASKS: dict[str, Task] = {}
STREAMS: list[Stream] = []


def task(name: str, *, queue: str) -> Callable[[TaskFunction], Task]:
    def register(function: TaskFunction) -> Task:
        if name in TASKS:
            raise ValueError(f"Two tasks are named {name}.")
        TASKS[name] = Task(name, queue, function)
        return TASKS[name]

    return register


def stream(function: Stream) -> Stream:
    """The schedule runs it in a thread of its own, until the event that it is given is set."""
    STREAMS.append(function)
    return function


def find_task(name: str) -> Task:
    if name not in TASKS:
        raise UserError(
            gettext(
                "This worker knows no task “{name}”. Check that every process runs the same version of TwitRank,"
                " and start the work again from its page.",
                name=name,
            )
        )
    return TASKS[name]
