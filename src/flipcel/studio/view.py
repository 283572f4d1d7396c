"""All that the page shows for a document of edits."""

from collections.abc import Sequence
from typing import Any

from flipcel.errors import FlipcelError
from flipcel.formats.common.source import CUTS
from flipcel.formats.recipe import Recipe
from flipcel.sheet import Clip, Sheet
from flipcel.sheet.time import FLICKS
from flipcel.studio.art import Art, Bare, Cut
from flipcel.studio.code import python_for
from flipcel.studio.document import Document
from flipcel.studio.look import Look, preview

_LONGEST_FIRST_CLIP = 64


def view(document: Document, recipe: Recipe, chosen: str | None, look: Look) -> dict[str, Any]:
    """A call that fails is reported and left out, so that the user sees the rest while mending it.

    `chosen` names the clip to preview; "" is all the frames, and None leaves the choice to the studio.
    """
    problems: list[str] = []
    cut, recipe, slicing = _cut(document.art(recipe.load), recipe, problems)
    sheet, calls, failed = cut.sheet, recipe.calls(), []
    own = [name for name, clip in sheet.clips.items() if not clip.inferred]
    own_boxes = sorted({name for frame in sheet for name in frame.boxes}) if slicing is None else []
    for number, call in enumerate(calls):
        try:
            call.on(sheet)
        except FlipcelError as error:
            problems.append(str(error))
            failed.append(number)
    clips = _listed(sheet)
    clip = _first(clips) if chosen is None else clips.get(chosen)
    return {
        "edits": recipe.record(),
        "slicing": slicing,
        "pictures": [picture.name for picture in cut.pictures],
        "rects": cut.rects,
        "empty": cut.empty,
        "names": [] if slicing else _lasting_names(sheet),
        "durations": [] if slicing else [frame.duration and frame.duration * 1000 for frame in sheet],
        "own": {"clips": own, "boxes": own_boxes},
        "clips": [_summary(each) for each in clips.values()],
        "failed": failed,
        "broken": [calls[number].args[0] for number in failed if calls[number].method == "add_clip"],
        "clip": clip and _details(clip, sheet),
        "preview": clip and _preview(sheet, clip, cut, look, problems),
        "python": python_for(document.art_path, recipe, look),
        "problems": [document.fault, *problems] if document.fault else problems,
    }


def _cut(art: Art, recipe: Recipe, problems: list[str]) -> tuple[Cut, Recipe, dict[str, Any] | None]:
    """The sheet, the recipe with any detected cuts pinned, and for a still image the facts of its slicing."""
    detecting = not recipe.load.keys() & CUTS
    try:
        cut, failed = art.load(recipe.load), False
    except FlipcelError as error:
        problems.append(str(error))
        cut, failed = art.last_good(), True
    if not isinstance(art, Bare) or (slicing := cut.sheet.slicing) is None:
        return cut, recipe, None
    if detecting and not failed:
        recipe = Recipe.from_record(recipe.record() | {"load": slicing.options | recipe.load})
    facts = {"cell": cut.rects[0][2:], "grid": slicing.grid, "key": slicing.options.get("key")}
    return cut, recipe, facts | {"guesses": art.guesses if detecting and failed else []}


def _listed(sheet: Sheet) -> dict[str, Clip]:
    """Declared clips come first. Without any, the run of all frames is listed too."""
    clips = sorted(sheet.clips.values(), key=lambda clip: clip.inferred)
    default = sheet.default_clip
    if default.name is None and all(clip.frames != default.frames for clip in clips):
        clips.insert(0, default)
    return {clip.name or "": clip for clip in clips}


def _first(clips: dict[str, Clip]) -> Clip:
    """The default clip, unless that is a long run of all frames and the rows are listed too."""
    first, *others = clips.values()
    return others[0] if first.name is None and others and len(first.frames) > _LONGEST_FIRST_CLIP else first


def _lasting_names(sheet: Sheet) -> Sequence[str | None]:
    """Names outlast a repacking where numbers do not, so clips use them if each frame has its own."""
    names = [frame.name for frame in sheet]
    return names if len(set(names) - {None}) == len(names) else []


def _summary(clip: Clip) -> dict[str, Any]:
    first = clip.frames[0]
    facts = {"first": first, "bounds": clip.art[first].bounds, "count": len(clip.frames), "seconds": clip.duration}
    return {"name": clip.name or "", "inferred": clip.inferred or clip.name is None, **facts}


def _details(clip: Clip, sheet: Sheet) -> dict[str, Any]:
    places: list[dict[str, Any]] = []
    offsets = clip.offsets or [(0, 0)] * len(clip.frames)
    for number, flicks, offset in zip(clip.frames, clip.flicks, offsets, strict=True):
        frame = sheet.frames[number]
        art = {"pivot": frame.pivot, "boxes": list(frame.boxes.items()), "bounds": frame.bounds}
        places.append({"frame": number, "ms": flicks * 1000 / FLICKS, "offset": offset, "marks": [], **art})
    for mark, at in clip.marks.items():
        for place in at:
            places[place]["marks"].append(mark)
    return _summary(clip) | {"direction": clip.direction, "repeat": clip.repeat, "places": places}


def _preview(sheet: Sheet, clip: Clip, cut: Cut, look: Look, problems: list[str]) -> dict[str, Any] | None:
    try:
        return preview(sheet, clip, cut.rects, look)
    except FlipcelError as error:
        problems.append(str(error))
        return None
