"""Print benchmark tables: those named (`python benchmarks/run.py drawing loading`), or all of them.

Each benchmark has a process to itself, and its results are kept in build/bench. Once every benchmark on the manual's
page has results there, each run also rewrites docs/speed.md and its chart. The name `page` does only that.
"""

import importlib
import json
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import astuple
from pathlib import Path

from harness import Row
from report import ON_THE_PAGE, table, write_docs

HERE = Path(__file__).parent
KEPT = HERE.parent / "build" / "bench"
NAMES = sorted(path.stem.removeprefix("bench_") for path in HERE.glob("bench_*.py"))


def measure(name):
    module = importlib.import_module(f"bench_{name}")
    return module.__doc__, list(module.rows())


def kept(name):
    method, rows = json.loads((KEPT / f"{name}.json").read_text("utf-8"))
    return method, [Row(*row) for row in rows]


def main(names):
    if unknown := set(names) - {*NAMES, "page"}:
        sys.exit(f"no benchmark is named {', '.join(unknown)}; choose from {', '.join(NAMES)}")
    KEPT.mkdir(parents=True, exist_ok=True)
    for name in (name for name in names or NAMES if name != "page"):
        print(f"\n## {name}\n", flush=True)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            method, rows = process.submit(measure, name).result()
        (KEPT / f"{name}.json").write_text(json.dumps([method, list(map(astuple, rows))], default=float), "utf-8")
        print(table(rows), flush=True)
    if all((KEPT / f"{name}.json").exists() for name in ON_THE_PAGE):
        print("\nwrote", " and ".join(map(str, write_docs({name: kept(name) for name in ON_THE_PAGE}))))


if __name__ == "__main__":
    main(sys.argv[1:])
