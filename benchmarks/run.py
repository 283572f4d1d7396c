"""Print benchmark tables: those named (`python benchmarks/run.py drawing loading`), or all of them.

A run of them all also rewrites docs/speed.md and its chart. Each benchmark has a process to itself.
"""

import importlib
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor

from report import TITLES, table, write_docs


def measure(name):
    module = importlib.import_module(f"bench_{name}")
    return module.__doc__, list(module.rows())


def main(names):
    if unknown := set(names) - set(TITLES):
        sys.exit(f"no benchmark is named {', '.join(unknown)}; choose from {', '.join(TITLES)}")
    results = {}
    for name in names or TITLES:
        print(f"\n## {TITLES[name]}\n", flush=True)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            results[name] = process.submit(measure, name).result()
        print(table(results[name][1]), flush=True)
    if not names:
        print("\nwrote", " and ".join(map(str, write_docs(results))))


if __name__ == "__main__":
    main(sys.argv[1:])
