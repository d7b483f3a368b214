"""Child processes that cannot outlive their parent, and need no fork.

A child holds the reading end of a pipe. However the parent ends, even by kill -9, the pipe closes and the child stops.
"""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import django
from django.utils.module_loading import import_string

from twitrank.core.failures import plain_cause

_GRACE_SECONDS = 3

Child = subprocess.Popen[bytes]


def start_child(function: Callable[..., object], *, pass_fds: Sequence[int] = (), **arguments: Any) -> Child:
    name = f"{function.__module__}.{function.__name__}"
    search_path = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH", "")]  # a checkout is not installed
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, name, json.dumps(arguments)],
        stdin=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, search_path))},
        pass_fds=pass_fds,
    )


def stop_children(children: Iterable[Child]) -> None:
    children = list(children)
    for child in children:
        if child.stdin:
            child.stdin.close()
    for child in children:
        try:
            child.wait(_GRACE_SECONDS + 1)
        except subprocess.TimeoutExpired:
            child.kill()
            child.wait()


def exit_on_termination() -> None:
    """Have SIGTERM unwind the stack, as Ctrl-C does."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))


def _take_pipe() -> int:
    """Off standard input: on Windows, loading a compiled library can hang while a thread reads from there."""
    pipe = os.dup(sys.stdin.fileno())
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    return pipe


def _stop_with_parent(pipe: int) -> None:
    os.read(pipe, 1)
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGTERM)  # there, os.kill would run no handler
    else:
        os.kill(os.getpid(), signal.SIGTERM)  # this also ends a wait in the main thread
    time.sleep(_GRACE_SECONDS)
    os._exit(1)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the parent too, which stops each child once
    exit_on_termination()
    threading.Thread(target=_stop_with_parent, args=[_take_pipe()], daemon=True).start()
    django.setup()
    try:
        import_string(sys.argv[1])(**json.loads(sys.argv[2]))
    except Exception as error:
        if cause := plain_cause(error):
            sys.exit(cause)
        raise
