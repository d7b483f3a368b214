"""`python -m tests.benchmarks [NAME...]` runs bench_NAME.py, or all of them, and prints the results."""

import sys
import traceback
from importlib import import_module
from pathlib import Path

from tests.benchmarks.harness import DATA, Report

known = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
if unknown := set(sys.argv[1:]) - set(known):
    sys.exit(f"There is no benchmark {unknown.pop()!r}. Choose from: {', '.join(known)}")

report, broken = Report(), []
for name in sys.argv[1:] or known:
    benchmark = import_module(f"tests.benchmarks.bench_{name}")
    if hasattr(benchmark, "DATA") and not DATA.is_dir():
        print(f"Skipping {name}: it needs the labelled posts in {DATA}", file=sys.stderr)
        continue
    print(f"Running {name}", file=sys.stderr)
    try:
        benchmark.run(report)
    except Exception:  # one broken benchmark should not cost the others' results
        traceback.print_exc()
        broken.append(name)
print(report.tables())
if broken:
    sys.exit(f"These did not finish: {', '.join(broken)}")
sys.exit("A target was missed." if report.missed else 0)
