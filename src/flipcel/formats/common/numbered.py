"""Order and clips from numbered names, such as `walk_01.png`, `walk/1` and `walk0001`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from flipcel.sheet.clip import Clip, own_flicks
from flipcel.sheet.frame import Frame

_ENDING = re.compile(r"(\d{1,18})[)\]]?(@\dx)?(\.(png|gif|jpe?g|webp|bmp|tga|tiff?|psd|svg|ase|aseprite))?$", re.I)


def natural_key(name: str) -> tuple[list[str | int], str]:
    """A sort key that puts `run2` before `run10`, and `run` before both, whatever the case."""
    parts = re.split(r"(\d{1,18})", name.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], name


def split_number(name: str) -> tuple[str, int] | None:
    """`walk_01.png` as ("walk", 1). None if the name does not end in a number."""
    ending = _ENDING.search(name)
    return (name[: ending.start()].rstrip("-_ ./\\#(["), int(ending[1])) if ending else None


def numbered_runs(names: Iterable[str | None]) -> dict[str, list[int]]:
    """For each clip's name, the places of its members in `names`, in the order of their numbers."""
    groups: dict[str, list[tuple[int, int]]] = {}
    for place, name in enumerate(names):
        if name and (split := split_number(name)) and split[0]:
            groups.setdefault(split[0], []).append((split[1], place))
    uses = Counter(name for stem in groups for name in {stem, _without_echo(stem)})
    runs = {}
    for stem, members in groups.items():
        if len(members) > 1 or members[0][0] <= 1:  # A lone `hurt_1` is a short clip; a lone `tile_37` is not.
            short = _without_echo(stem)
            runs[short if uses[short] == 1 else stem] = [place for _, place in sorted(members)]
    return runs


def numbered_clips(frames: Sequence[Frame], names: Iterable[str | None] | None = None) -> list[Clip]:
    """The inferred clips of these frames, from `names` or else from the frames' own."""
    runs = numbered_runs((frame.name for frame in frames) if names is None else names)
    return [Clip(name, run, own_flicks(frames, run), inferred=True) for name, run in runs.items()]


def distinct(names: Iterable[str]) -> Iterator[str]:
    """The names, with repeats numbered: `jump`, `jump 2`. A name that the file really has is never taken."""
    names = list(names)
    taken, uses = set(names), Counter[str]()
    for name in names:
        uses[name] += 1
        while uses[name] > 1 and f"{name} {uses[name]}" in taken:
            uses[name] += 1
        yield name if uses[name] == 1 else f"{name} {uses[name]}"


def _without_echo(stem: str) -> str:
    """`player/idle` for `player/idle/player-idle`, whose file name only repeats its folder's."""
    folder, _, file = stem.rpartition("/")
    return folder if folder and file.casefold().endswith(folder.rpartition("/")[2].casefold()) else stem
