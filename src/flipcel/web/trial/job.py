"""What run.py asks of a trial's process, and what that reports. Both cross between the two as pickles."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class PageModules:
    """What a page can import."""

    supplied: Mapping[str, bool]
    """For each module of the runtime, whether the page has it."""
    packed: Sequence[str]
    """The top-level modules of the installed packages that it carries."""


@dataclass(frozen=True)
class Job:
    script: Path
    """Where the game's script really lies."""
    seconds: float
    page: PageModules | None
    """With these, the game is held to a page's limits."""
    others: Sequence[str] = ()
    """Files that are not chosen, but that the game may turn out to open."""
    plays: bool = True
    decodes: bool = False
    """Whether to decode the images and fonts that a page cannot. If it plays too, it takes a poster."""


@dataclass(frozen=True)
class Poster:
    """The game's first frame, and what the page needs to put it where the game will be."""

    png: bytes
    title: str
    width: int
    height: int
    fit: str


@dataclass
class Report:
    fault: str = ""
    is_limit_of_page: bool = False
    """Whether the fault is something that no page can do."""
    opened: list[str] = field(default_factory=list)
    """Those of the job's `others` that the game read."""
    modules: list[str] = field(default_factory=list)
    """The modules that it had imported by the end of its first update."""
    decoded: dict[str, bytes] = field(default_factory=dict)
    """For pixels/browser_codec.py."""
    poster: Poster | None = None
