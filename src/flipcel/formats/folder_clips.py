"""The clips of a folder, and the names that find them.

A clip answers to its path from the folder, and to each end of that path that no other clip has as good a claim to:
`Ninja Frog/Run` and `Run`. So what lies in other subfolders changes neither.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from enum import IntEnum
from itertools import accumulate
from posixpath import basename, dirname, splitext
from typing import NamedTuple

from flipcel.formats.common.numbered import distinct, numbered_runs, split_number
from flipcel.formats.images.bare import size_in, without_size
from flipcel.sheet import Clip, Frame, Sheet
from flipcel.sheet.clip import own_flicks
from flipcel.sheet.combining import chain


class _Claim(IntEnum):
    """Which of two clips with one path takes it, the weakest first."""

    FOLDER = 0
    LONE_NUMBER = 1
    PICTURE = 2
    STRIP = 3
    RUN = 4


class _Rank(NamedTuple):
    """How good a clip's claim to one name is. The highest takes it."""

    is_whole_path: bool
    is_listed: bool
    has_company: bool
    """A file that is alone in its subfolder takes no short name from a set of actions."""
    claim: _Claim


class _Entry(NamedTuple):
    clip: Clip
    """Its name is the one that it would like to be listed under."""
    paths: list[str]
    claim: _Claim
    folder: str


def joined(parts: Mapping[str, Sheet], edited: Collection[str]) -> Sheet:
    """One sheet of each file's frames. `parts` are by path, and those in `edited` have a studio file."""
    parts = {
        name: part.with_frames([replace(part[0], name=name)]) if len(part) == 1 else part
        for name, part in parts.items()
    }
    whole = chain([(part, ()) for part in parts.values()])
    starts = dict(zip(parts, accumulate(map(len, parts.values()), initial=0), strict=False))
    pictures = {name: starts[name] for name, part in parts.items() if len(part) == 1}
    with_strips = {dirname(name) for name in parts if name not in pictures}
    groups = list(_groups(pictures, whole.frames, with_strips))
    grouped = {number for group in groups if group.clip.listed for number in group.clip.frames}
    # Among strips, a picture of one frame is an action too.
    poses = {name for name, number in pictures.items() if dirname(name) not in with_strips or number in grouped}
    sizes = Counter(map(dirname, parts))
    files: list[_Entry] = []
    stems = distinct(without_size(splitext(name)[0]) for name in parts)
    for stem, (name, part) in zip(stems, parts.items(), strict=True):
        own, *further = _of_file(name, stem, part, starts[name], name not in poses, name in edited)
        # A picture that is alone in its subfolder answers to that folder's name, cut or not.
        if own.folder and sizes[own.folder] == 1 and name not in pictures:
            own.paths.append(own.folder)
        files += [own, *further]
    # A sheet that lies in a pack of single pictures does not become its default clip.
    strips = [name for name in parts if name not in pictures or size_in(name)]
    if 2 * len(poses) > len(parts) or 4 * len(strips) < len(parts):
        files = [each._replace(clip=replace(each.clip, inferred=True)) for each in files]
    groups += _folders_of_strips(files, {dirname(name) for name in pictures}, sizes)
    groups.sort(key=lambda group: min(group.clip.frames))
    clips = list(_named([*files, *groups], sizes))
    return Sheet.from_frames(whole.frames, clips, rows=whole.rows if with_strips else (), data=whole.data)


def _of_file(name: str, stem: str, part: Sheet, start: int, is_action: bool, is_edited: bool) -> Iterator[_Entry]:
    """The file's default clip. Those that its studio file or its layout makes are there too, as `file/clip`."""

    def placed(clip: Clip, label: str, listed: bool) -> Clip:
        frames = [start + number for number in clip.frames]
        return replace(clip, name=label, frames=frames, inferred=not listed, listed=listed)

    claim = _Claim.STRIP if len(part) > 1 else _Claim.PICTURE
    label = basename(stem)
    yield _Entry(placed(part.default_clip, label if is_action else stem, is_action), [stem, name], claim, dirname(name))
    if is_edited or (part.slicing and part.slicing.layout):
        declared = [clip for clip in part.clips.values() if not clip.inferred]
        for clip in declared:
            own = placed(clip, f"{label}/{clip.name}", len(declared) > 1)
            yield _Entry(own, [f"{stem}/{clip.name}"], _Claim.FOLDER, dirname(name))


def _groups(pictures: Mapping[str, int], frames: Sequence[Frame], with_strips: Collection[str]) -> Iterator[_Entry]:
    """Clips from single pictures: each numbered run, and the rest of each subfolder.

    The longest in a subfolder answers to that folder's name, and is listed under it if it is all that is there.
    """
    names = list(pictures)
    by_folder: dict[str, list[tuple[str | None, list[str]]]] = defaultdict(list)
    loose = dict.fromkeys(names)
    for label, places in numbered_runs(names).items():
        by_folder[dirname(names[places[0]])].append((label, [names[place] for place in places]))
        for place in places:
            del loose[names[place]]
    rests = defaultdict(list)
    for name in filter(dirname, loose):
        rests[dirname(name)].append(name)
    for folder, rest in rests.items():
        by_folder[folder].append((None, rest))
    for folder, groups in by_folder.items():
        _, longest = max(groups, key=lambda group: len(group[1]))
        is_all = bool(folder) and len(groups) == 1 and folder not in with_strips
        for run, members in groups:
            paths = [run, split[0]] if run and (split := split_number(members[0])) else []
            if folder and members is longest:
                paths.append(folder)
            if paths:
                numbers = [pictures[name] for name in members]
                clip = Clip(folder if is_all else paths[0], numbers, own_flicks(frames, numbers), inferred=True)
                claim = _Claim.FOLDER if run is None else _Claim.RUN if len(members) > 1 else _Claim.LONE_NUMBER
                yield _Entry(replace(clip, listed=is_all or run is not None), paths, claim, folder)


def _folders_of_strips(files: Sequence[_Entry], with_pictures: set[str], sizes: Mapping[str, int]) -> Iterator[_Entry]:
    """A subfolder of several strips answers with its longest, so that a second file does not take its name away."""
    clips = defaultdict(list)
    for each in files:
        if each.folder and sizes[each.folder] > 1 and each.folder not in with_pictures:
            clips[each.folder].append(each.clip)
    for folder, own in clips.items():
        longest = max(own, key=lambda clip: len(clip.frames))
        yield _Entry(replace(longest, name=folder, inferred=True, listed=False), [folder], _Claim.FOLDER, folder)


def _named(entries: Sequence[_Entry], sizes: Mapping[str, int]) -> Iterator[Clip]:
    """Each clip with the names that it wins. `sizes` count the files in each subfolder."""
    claims: dict[str, dict[int, _Rank]] = defaultdict(dict)
    for number, (clip, paths, claim, folder) in enumerate(entries):
        for name in (end for path in paths for end in _ends(path)):
            claims[name][number] = _Rank(name in paths, clip.listed, sizes[folder] > 1, claim)
    won = defaultdict(list)
    for name, rivals in claims.items():
        best = max(rivals.values())
        first, *tied = (number for number, rank in rivals.items() if rank == best)
        if not tied or name in entries[first].paths:
            won[first].append(name)
    for number, names in sorted(won.items()):
        clip = entries[number].clip
        own = [end for path in entries[number].paths for end in _ends(path) if end in names]
        name = next((each for each in own if f"/{each}".endswith(f"/{clip.name}")), own[-1])
        yield replace(clip, name=name, aliases=tuple(each for each in dict.fromkeys(own) if each != name))


def _ends(path: str) -> list[str]:
    """`c`, `b/c` and `a/b/c`."""
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in reversed(range(len(parts)))]


def short_names(sheet: Sheet) -> dict[str, str]:
    """The whole path of each clip that is listed under less."""
    return {
        name: max(longer, key=len)
        for name, clip in sheet.clips.items()
        if (longer := [alias for alias in clip.aliases if alias.endswith(f"/{name}")])
    }


def with_names(sheet: Sheet, names: Mapping[str, str]) -> Sheet:
    """The sheet with each clip under the short name that it once had, though another file has come to claim it."""
    table = sheet.clips
    wanted = {
        clip.name: name for name, path in names.items() if (clip := table.get(path)) and table.get(name) is not clip
    }
    if not wanted:
        return sheet
    taken, clips = set(wanted.values()), []
    for clip in sheet.all_clips:
        own = [each for each in (str(clip.name), *clip.aliases) if each not in taken]
        if clip.name in wanted:
            own.insert(0, wanted[clip.name])
        if own:
            clips.append(replace(clip, name=own[0], aliases=tuple(own[1:])))
    return Sheet.from_frames(sheet.frames, clips, rows=sheet.rows, sources=sheet.sources, data=sheet.data)
