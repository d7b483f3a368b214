"""What the benchmarks share: timing, the independent scorer, and the table of results."""

import json
import subprocess
import sys
import time
from typing import NamedTuple

import numpy as np

from tests.site import ROOT, wait_for

SHARED = ROOT.parent / "shared"
DATA = SHARED / "data"
QUICK = "--quick" in sys.argv

# A child's peak memory starts from its parent's, so commands are started by this small process.
_METER = """
import resource, subprocess, sys, time
started = time.perf_counter()
status = subprocess.call(sys.argv[1:])
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
sys.exit(status)
"""
_WAIT_FOR_SCORING = """
import time
from twitrank.jobs.models import Job
while Job.objects.active().filter(task="news.score_posts").exists():
    time.sleep(0.2)
"""


def sized(full, quick):
    return quick if QUICK else full


class Report:
    """Rows with a `column` are one measure under several conditions, and make a table of their own."""

    def __init__(self):
        self.results, self.targets, self.missed = {}, {}, False

    def add(self, name, value, unit="", *, at_least=None, at_most=None, column="Result"):
        if QUICK:  # the targets are for the full sizes
            at_least = at_most = None
        met = (at_least is None or value >= at_least) and (at_most is None or value <= at_most)
        shown = f"{value:,.0f}" if abs(value) >= 100 or value == int(value) else f"{value:.3g}"
        cell = f"{shown} {unit}".strip() + ("" if met else " **missed**")
        self.results.setdefault(name, {})[column] = cell
        if not (at_least is at_most is None):
            target = f"≥ {at_least:,}" if at_most is None else f"≤ {at_most:,}"
            earlier = self.targets.get(name, target)
            self.targets[name] = earlier if earlier.endswith(target) else f"{earlier} / {target}"
        self.missed |= not met
        print(name, column, cell, self.targets.get(name, ""), sep=" | ", file=sys.stderr, flush=True)

    def tables(self):
        single = [name for name, cells in self.results.items() if "Result" in cells]
        return "\n\n".join(map(self._table, filter(None, (single, [n for n in self.results if n not in single]))))

    def _table(self, names):
        columns = list(dict.fromkeys(column for name in names for column in self.results[name]))
        rows = [["Measure", *columns, "Target"], ["---"] * (len(columns) + 2)]
        rows += [[n, *(self.results[n].get(column, "") for column in columns), self.targets.get(n, "")] for n in names]
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def measure(site, *arguments):
    """Wall time and peak memory of a `twitrank` command, start-up included."""
    line = [sys.executable, "-c", _METER, *site.command_line(*arguments)]
    result = subprocess.run(line, env=site.environment, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stderr
    seconds, kilobytes = map(float, result.stderr.split()[-2:])
    return Cost(seconds, kilobytes / 1024, result.stdout)


def wait_until_idle(server):
    time.sleep(2)
    wait_for(lambda: not server.children(), "the workers to leave", seconds=3600)


def wait_until_scored(site):
    site.python(_WAIT_FOR_SCORING)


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
