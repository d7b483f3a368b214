"""What the benchmarks share: timing, the independent scorer, and the table of results."""

import json
import os
import subprocess
import sys
import time
from typing import NamedTuple

import numpy as np

from tests.site import ROOT

SHARED = ROOT.parent / "shared"
DATA = SHARED / "data"


class Report:
    def __init__(self):
        self.rows = []

    def add(self, name, value, unit="", *, at_least=None, at_most=None):
        met = (at_least is None or value >= at_least) and (at_most is None or value <= at_most)
        target = "" if at_least is at_most is None else f"≥ {at_least:,}" if at_most is None else f"≤ {at_most:,}"
        shown = f"{value:,.0f}" if abs(value) >= 100 or value == int(value) else f"{value:.3g}"
        self.rows.append((name, f"{shown} {unit}".strip(), f"{target} {unit}".strip() if target else "", met))
        print(*self.rows[-1][:3], "" if met else "MISSED", sep="  ", file=sys.stderr, flush=True)

    def table(self):
        lines = [
            f"| {name} | {value} | {target}{'' if met else ' **missed**'} |" for name, value, target, met in self.rows
        ]
        return "\n".join(["| Measure | Result | Target |", "|---|---|---|", *lines])


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def measure(site, *arguments):
    """Wall time and peak memory of a `twitrank` command, start-up included."""
    output, errors = site.folder / "measured.out", site.folder / "measured.err"
    with output.open("w") as out, errors.open("w") as err:
        started = time.perf_counter()
        process = subprocess.Popen(site.command_line(*arguments), env=site.environment, stdout=out, stderr=err)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0, errors.read_text()
    return Cost(seconds, usage.ru_maxrss / 1024, output.read_text(encoding="utf-8"))


def milliseconds(action):
    started = time.perf_counter()
    action()
    return (time.perf_counter() - started) * 1000


def p95(samples):
    return float(np.percentile(samples, 95))


def score(site, task, truth, output):
    """The figures that ../shared/bin/score gives for what a command printed."""
    scored = site.folder / "scored"
    scored.write_text(output, encoding="utf-8")
    return json.loads(subprocess.check_output([sys.executable, SHARED / "bin" / "score", task, truth, scored]))
