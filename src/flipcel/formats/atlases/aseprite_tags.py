"""Matching the tags and slices of Aseprite's JSON to the frames that were exported.

Aseprite writes every tag and slice by its place on its own sprite's timeline. Its batch options export several
sprites, layers or tags one after another, and leave frames out. Only the frames' names say where each came from.
"""

import operator
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from flipcel.errors import FlipcelError
from flipcel.formats.common.tagged import Markup, Tag

MAX_MATCHES = 1 << 22
"""Runs of frames times tags."""

_NAME = re.compile(r"(?s)(.*?)(\d{1,9})?(\.(?:ase|aseprite|png|gif))?")
_DEFAULT_STEM = re.compile(r"(?s)(.*?)(?: \((.*)\))?(?: #(.*))?")
"""`{title} ({layer}) #{tag}`, which ` {frame}.aseprite` follows."""


@dataclass
class _Run:
    """Frames whose names differ only by a number. `places` maps those numbers to the sheet's."""

    stem: str
    default_format: bool
    places: dict[int, int] = field(default_factory=dict)
    title: str = ""
    layer: str = ""


@dataclass
class Matches:
    """What `match` found."""

    clips: list[tuple[Tag, Sequence[int]]] = field(default_factory=list)
    """Each tag that was exported, with its frames in the sheet."""
    origins: dict[int, tuple[Markup, int]] = field(default_factory=dict)
    """By a frame of the sheet: the slices and notes of its sprite, and its place on that sprite's timeline."""


def match(markup: Markup, names: Sequence[str | None]) -> Matches | None:
    """The tags' frames and the frames' origins. None if the sheet is simply one sprite's whole timeline."""
    runs, tags = _runs(names), markup.tags
    if len(runs) * (len(tags) + len(markup.layers) + len(markup.slices)) > MAX_MATCHES:
        raise FlipcelError(f"its runs of frames times its tags are over the limit of {MAX_MATCHES:,}; split the sheet")
    labels = list(_labelled(runs, markup))
    if _is_timeline(runs, labels, tags, len(names)):
        return None
    if any(labels):
        return _by_labels(runs, labels, markup)
    return _by_numbers(runs, markup)


def _runs(names: Sequence[str | None]) -> list[_Run]:
    """A number that comes again starts a new run. Order alone does not, since tools sort the keys of JSON."""
    runs = []
    latest: dict[str, _Run] = {}
    for place, name in enumerate(names):
        stem, digits, extension = _groups(_NAME, name or "")
        default = extension.startswith(".ase")
        is_repeated = name in names[max(place - 1, 0) : place] or name in names[place + 1 : place + 2]
        if is_repeated or (default and not stem.endswith(" ")):
            stem, digits = stem + digits, ""  # These digits count nothing.
        stem = stem.removesuffix(" ")
        run = latest.get(stem)
        number = int(digits) if digits else len(run.places) if run else 0
        if run is None or number in run.places:
            run = latest[stem] = _Run(stem, default)
            runs.append(run)
        run.places[number] = place
    for run in runs:
        run.places = dict(sorted(run.places.items()))
    return runs


def _groups(pattern: re.Pattern[str], text: str) -> tuple[str, ...]:
    found = pattern.fullmatch(text[-256:])
    assert found
    return found.groups("")


def _words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W_]+", text))


def _labelled(runs: list[_Run], markup: Markup) -> Iterator[list[Tag]]:
    """Fill in each run's title and layer, and give the tags that its names may stand for."""
    tags = [(_words(tag.name), tag) for tag in markup.tags]
    layers = [(_words(name), name) for name, _ in markup.layers]
    for run in runs:
        words = _words(run.stem)
        if run.default_format:
            run.title, run.layer, label = _groups(_DEFAULT_STEM, run.stem)
            fitting = [(own, tag) for own, tag in tags if label and _words(label) <= own <= words]
        else:
            run.layer = max((name for own, name in layers if own and own <= words), key=len, default="")
            fitting = [(own, tag) for own, tag in tags if own and own <= words]
        fitting = [(own, tag) for own, tag in fitting if len(run.places) <= tag.last - tag.first + 1]
        best = max((own for own, _ in fitting), key=len, default=frozenset[str]())
        if not run.default_format:
            run.title = " ".join(sorted(words - best - _words(run.layer)))
        yield [tag for own, tag in fitting if own == best]


def _is_timeline(runs: list[_Run], labels: list[list[Tag]], tags: list[Tag], count: int) -> bool:
    in_order = all(one < other for run in runs for one, other in pairwise(run.places.values()))
    if not in_order or any(tag.last >= count for tag in tags) or len({run.layer for run in runs}) > 1:
        return False
    if any(labels):
        return len({run.title for run, label in zip(runs, labels, strict=True) if label}) == 1 and all(
            not label or any(tag.first <= min(places) and max(places) <= tag.last for tag in label)
            for places, label in zip((run.places.values() for run in runs), labels, strict=True)
        )
    if len(runs) == 1:
        first, last = min(runs[0].places), max(runs[0].places)
        return last - first < count and first <= (0 if runs[0].default_format else 1)
    # No tag of a sprite could reach so far.
    return any(tag.last > max(max(run.places) for run in runs) for tag in tags) and len(_tag_lists(tags)) == 1


def _by_labels(runs: list[_Run], labels: list[list[Tag]], markup: Markup) -> Matches:
    """Each tag's frames bear its name."""
    found, sprites = Matches(), _sprites(markup, list(dict.fromkeys(run.title for run in runs)))
    frames: dict[tuple[int, str], tuple[Tag, list[int]]] = {}
    owners: dict[str, list[str]] = defaultdict(list)
    for run, label in zip(runs, labels, strict=True):
        if label:
            # Where several sprites have a tag of this name, they come in the same order as their tags.
            titles = owners[label[0].name]
            if run.title not in titles:
                titles.append(run.title)
            tag = label[min(titles.index(run.title), len(label) - 1)]
            frames.setdefault((id(tag), run.layer), (tag, []))[1].extend(run.places.values())
            start = min(run.places) if len(run.places) > tag.last - tag.first else 0
            for number, place in run.places.items():
                step = number - start + tag.first
                found.origins[place] = sprites[run.title], step if step <= tag.last else number
    found.clips = _named_by_layer([(tag, layer, places) for (_, layer), (tag, places) in frames.items()])
    return found


def _by_numbers(runs: list[_Run], markup: Markup) -> Matches:
    """Each run is a sprite's timeline, or a layer of one, and its numbers are places on it."""
    lists = _tag_lists(markup.tags)
    lack_zero = all(min(run.places) > 0 and not run.default_format for run in runs)
    ends_with_a_tag = any(max(run.places) == max(tag.last for tag in tags) for run in runs for tags in lists)
    base = 1 if lack_zero and not ends_with_a_tag else 0
    # Under a format of the user's own, runs that all suit the only list of tags are layers.
    unnamed = len(lists) == 1 and len(runs) > 1 and not any(run.default_format or run.layer for run in runs)
    if unnamed and all(max(run.places) - base >= lists[0][-1].last for run in runs):
        runs = [replace(run, title="", layer=run.title) for run in runs]
    sprites: list[list[_Run]] = []
    for run in runs:
        run.places = {number - base: place for number, place in run.places.items()}
        if sprites and run.title == sprites[-1][0].title and run.layer != sprites[-1][-1].layer:
            sprites[-1].append(run)
        else:
            sprites.append([run])
    found, clips = Matches(), []
    markups = _sprites(markup, [own[0].title for own in sprites])
    for own, tags in zip(sprites, _shared_out(markup.tags, sprites), strict=True):
        for run in own:
            places = run.places
            if len(own) == 1:
                tags, places = _exported(tags, places)
            found.origins |= {place: (markups[run.title], number) for number, place in places.items()}
            for tag in tags:
                clips.append((tag, run.layer, [at for number, at in places.items() if tag.first <= number <= tag.last]))
    found.clips = _named_by_layer(clips)
    return found


def _exported(tags: list[Tag], places: dict[int, int]) -> tuple[list[Tag], dict[int, int]]:
    """A part of a timeline is numbered from 0 wherever it starts, so only its length can tell which tag it is."""
    count = len(places)
    if max(places) >= count or all(tag.last < count for tag in tags):
        return tags, places
    alike = [tag for tag in tags if tag.last - tag.first + 1 == count]
    if len(alike) == 1:
        return alike, {number + alike[0].first: place for number, place in places.items()}
    lost_its_end = not alike and all(tag.first < count for tag in tags)
    return (tags, places) if lost_its_end else ([], {})


def _tag_lists(tags: list[Tag], nested: bool = True) -> list[list[Tag]]:
    """The tags, split where another sprite's must begin: Aseprite keeps them by first frame, the longer first."""
    lists = [tags[:1]] if tags else []
    for before, tag in pairwise(tags):
        follows = tag.first > before.first or (nested and tag.first == before.first and tag.last < before.last)
        if follows:
            lists[-1].append(tag)
        else:
            lists.append([tag])
    return lists


def _shared_out(tags: list[Tag], sprites: list[list[_Run]]) -> list[list[Tag]]:
    """Each sprite's tags. The file lists them sprite after sprite, with no mark between, and some have none."""
    if len(sprites) == 1 or not tags:
        return [tags] * len(sprites)
    titles = [_words(own[0].title) for own in sprites]
    by_title = [[tag for tag in tags if title and title < _words(tag.name)] for title in titles]
    if [tag for own in by_title for tag in own] == tags:
        return by_title
    ends = [max(max(run.places) for run in own) for own in sprites]
    choices = _tag_lists(tags), _tag_lists(tags, nested=False)
    for lists in choices:
        if len(lists) == len(sprites):
            return lists
    for fits in (operator.eq, operator.le):
        for lists in choices:
            lasts = [max(tag.last for tag in own) for own in lists]
            forwards, backwards = _first_fits(lasts, ends, fits), _first_fits(lasts[::-1], ends[::-1], fits)
            if len(forwards) == len(lists) and forwards == [len(ends) - 1 - at for at in backwards[::-1]]:
                owned = dict(zip(forwards, lists, strict=True))
                return [owned.get(number, []) for number in range(len(sprites))]
    raise FlipcelError(
        f"it holds {len(sprites)} sprites, and does not say which has tag {tags[0].name!r}; "
        "export it with --tagname-format '{title}_{tag}', or one sprite to a sheet"
    )


def _first_fits(lasts: list[int], ends: list[int], fits: Callable[[int, int], bool]) -> list[int]:
    left = iter(enumerate(ends))
    found = (next((at for at, end in left if fits(last, end)), None) for last in lasts)
    return [at for at in found if at is not None]


def _sprites(markup: Markup, titles: list[str]) -> dict[str, Markup]:
    """Each sprite's slices. Of several sprites, one has a slice that bears its title, or that each of them lists."""
    if len(titles) == 1:
        return {titles[0]: markup}
    by_name = defaultdict(list)
    for each in markup.slices:
        by_name[each.name].append(each)
    return {
        title: Markup(
            slices=[
                same[number if len(same) == len(titles) else 0]
                for name, same in by_name.items()
                if len(same) == len(titles) or (title and _words(title) <= _words(name))
            ]
        )
        for number, title in enumerate(titles)
    }


def _named_by_layer(clips: list[tuple[Tag, str, list[int]]]) -> list[tuple[Tag, Sequence[int]]]:
    """A tag's first layer has its name. Where there are several layers, each also has `layer/name`."""
    clips = [clip for clip in clips if clip[2]]
    firsts = {id(tag): (tag, places) for tag, _, places in reversed(clips)}
    plain = [firsts[key] for key in dict.fromkeys(id(tag) for tag, _, _ in clips)]
    layered = [(tag._replace(name=f"{layer}/{tag.name}"), places) for tag, layer, places in clips if layer]
    return [*plain, *(layered if len({layer for _, layer, _ in clips}) > 1 else ())]
