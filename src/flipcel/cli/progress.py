"""A progress bar for long work, and what that work had to leave out."""

import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None] | None]:
    """Yield a `progress(done, total)` that draws a bar on standard error, or None if that is not a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    # Results belong on standard output, which Rich would otherwise send to the bar's console.
    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(label), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


@contextmanager
def telling_losses() -> Iterator[None]:
    """Print each warning as a plain line on standard error, once the work is done."""
    with warnings.catch_warnings(record=True) as losses:
        warnings.simplefilter("always", UserWarning)
        yield
    for loss in losses:
        print(f"flipcel: {loss.message}", file=sys.stderr)
