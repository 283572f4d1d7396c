"""Print benchmark tables: all of them, or those named (`python benchmarks/run.py drawing loading`)."""

import importlib
import sys
from pathlib import Path


def main(names):
    for name in names or sorted(path.stem[6:] for path in Path(__file__).parent.glob("bench_*.py")):
        print(f"\n## {name}\n\n| Work | flipcel | Peer | Ratio | Target | Note |\n|---|--:|--:|--:|--:|---|")
        for row in importlib.import_module(f"bench_{name}").rows():
            target = "" if row.target is None else f"{row.target:.2g}" + (" missed" * (row.ratio < row.target))
            ours, theirs = (f"{cost:.3g} {row.unit}" for cost in (row.ours, row.theirs))
            print(
                f"| {row.work} | {ours} | {row.peer} {theirs} | {row.ratio:.2f} | {target} | {row.note} |",
                flush=True,
            )


if __name__ == "__main__":
    main(sys.argv[1:])
