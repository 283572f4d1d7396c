"""Printing tables of names that come from files."""

from collections.abc import Iterable, Sequence


def printable(name: str) -> str:
    """The name, in quotes and with escapes if it has characters that would steer the terminal."""
    return name if name.isprintable() else repr(name)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    table = Table(*(Column(each, overflow="fold") for each in headings), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(printable, row))
    Console(markup=False, emoji=False, highlight=False).print("", table, "")
