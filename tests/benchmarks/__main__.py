"""`python -m tests.benchmarks [--quick] [NAME...]` runs bench_NAME.py, or all of them, and prints the results."""

import sys
import time
import traceback
from importlib import import_module
from pathlib import Path

from tests.benchmarks.harness import DATA, QUICK, Report
from tests.site import databases_made_once

known = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
wanted = [name for name in sys.argv[1:] if name != "--quick"]
if unknown := set(wanted) - set(known):
    sys.exit(f"There is no benchmark {unknown.pop()!r}. Choose from: {', '.join(known)}")

report, broken = Report(), []
with databases_made_once():
    for name in wanted or known:
        benchmark = import_module(f"tests.benchmarks.bench_{name}")
        if hasattr(benchmark, "DATA") and not DATA.is_dir():
            print(f"Skipping {name}: it needs the labelled posts in {DATA}", file=sys.stderr)
            continue
        print(f"Running {name}", file=sys.stderr)
        started = time.monotonic()
        try:
            benchmark.run(report)
        except Exception:  # one broken benchmark should not cost the others' results
            traceback.print_exc()
            broken.append(name)
        print(f"{name} took {time.monotonic() - started:.0f} s", file=sys.stderr)
print(report.tables())
if QUICK:
    print("\nThese are the quick sizes. Compare them with another quick run, and not with the targets.")
if broken:
    sys.exit(f"These did not finish: {', '.join(broken)}")
sys.exit("A target was missed." if report.missed else 0)
