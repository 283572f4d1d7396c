"""All that the page shows for a document of edits."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from flipcel.errors import FlipcelError
from flipcel.formats.common.source import CUTS
from flipcel.formats.fit import Fit
from flipcel.formats.following import Arguments
from flipcel.formats.recipe import Call, Recipe
from flipcel.sheet import Clip, Sheet
from flipcel.sheet.clip import offsets_of
from flipcel.sheet.slicing import call_text, load_call
from flipcel.sheet.time import to_ms
from flipcel.studio.applying import applied
from flipcel.studio.art import ArtSource, Bare, Cut
from flipcel.studio.document import Document
from flipcel.studio.look import Look, preview

_LONGEST_FIRST_CLIP, _MOST_POSES = 64, 500


def python_for(art: Path, options: Arguments, calls: Sequence[Call], look: Look) -> str:
    """A script that makes the sheet, when it is run from the folder where the studio was started."""
    path = art.relative_to(Path.cwd()) if art.is_relative_to(Path.cwd()) else art
    lines = ["import flipcel as fc", "", f"sheet = {load_call(path, None, **options)}"]
    lines += [f"sheet.{call_text(*call)}" for call in calls]
    if look.calls():
        lines.append("previewed = sheet" + "".join(f".{call_text(*call)}" for call in look.calls()))
    return "\n".join(lines) + "\n"


def view(document: Document, recipe: Recipe, chosen: str | None, look: Look) -> dict[str, Any]:
    """A call that fails is reported and left out, so that the user sees the rest while mending it.

    `chosen` names the clip to preview; "" is all the frames, and None leaves the choice to the studio.
    """
    problems: list[str] = []
    art = document.art(recipe.load)
    cut, recipe, slicing = _cut(art, recipe, problems)
    sheet, is_cut_as_asked = cut.sheet, not problems
    poses = _poses(cut)
    own = {
        "clips": [*cut.addresses.clips, *poses],
        "rows": [name for name in sheet.clips if name not in cut.addresses.clips],
        "boxes": [] if slicing else sorted({name for frame in sheet for name in frame.boxes}),
    }
    if recipe.fit and isinstance(art, Bare) and sheet.slicing:
        try:
            art.check_fit(Fit(**recipe.fit), sheet.slicing)
        except FlipcelError as error:
            problems.append(str(error))
    result = applied(recipe, cut)
    problems += result.problems
    clips = _listed(sheet, poses)
    clip = _first(clips) if chosen is None else clips.get(chosen)
    return {
        "edits": (result.recipe if is_cut_as_asked else recipe).record(),
        "slicing": slicing,
        "layers": list(art.layers.items()),
        "pictures": [picture.name for picture in cut.pictures],
        "rects": cut.rects,
        "bounds": [frame.bounds for frame in sheet] if "rects" in recipe.load else [],
        "empty": cut.empty,
        "addresses": cut.addresses.of_frames,
        "names": [] if slicing else [frame.name for frame in sheet],
        "durations": [] if slicing else [frame.duration and frame.duration * 1000 for frame in sheet],
        "own": own,
        "clips": [_summary(each) for each in clips.values()],
        "failed": result.failed,
        "broken": result.broken,
        "mending": result.mending,
        "losses": [loss._asdict() for loss in result.losses] if is_cut_as_asked else [],
        "faults": [
            {"file": (art.path / name).relative_to(document.root).as_posix(), "message": message}
            for name, message in {**cut.doubts, **cut.faults}.items()
        ],
        "clip": clip and _details(clip, sheet),
        "preview": clip and _preview(sheet, clip, cut, look, problems),
        "python": python_for(document.art_path, recipe.load, result.calls, look),
        "problems": [document.fault, *problems] if document.fault else problems,
    }


def _cut(art: ArtSource, recipe: Recipe, problems: list[str]) -> tuple[Cut, Recipe, dict[str, Any] | None]:
    """The sheet, the recipe with any detected cuts pinned, and for a still image the facts of its slicing."""
    detecting = not recipe.load.keys() & CUTS
    try:
        cut, failed = art.load(recipe.load, recipe.names), False
    except FlipcelError as error:
        problems.append(str(error))
        cut, failed = art.last_good(), True
    if not isinstance(art, Bare) or (slicing := cut.sheet.slicing) is None:
        return cut, recipe, None
    if detecting and not failed:
        recipe = Recipe.from_record(recipe.record() | {"load": slicing.options | recipe.load})
    facts = {"cell": cut.rects[0][2:], "grid": slicing.grid, "key": slicing.options.get("key")}
    return cut, recipe, facts | {"ground": art.ground, "guesses": art.guesses if detecting and failed else []}


def _listed(sheet: Sheet, poses: list[str]) -> dict[str, Clip]:
    """Declared clips come first. Without any, the run of all frames is listed too."""
    clips = sorted(sheet.clips.values(), key=lambda clip: clip.inferred)
    default = sheet.default_clip
    if default.name is None and all(clip.frames != default.frames for clip in clips):
        clips.insert(0, default)
    listed = {clip.name or "": clip for clip in clips}
    return listed | {name: sheet.clips[name] for name in poses}


def _poses(cut: Cut) -> list[str]:
    """The clips of a folder's pictures that are in no listed clip, such as `hero_duck.png`."""
    clips = cut.addresses.clips
    used = {number for clip in clips.values() for number in clip.frames}
    lone = {clip.frames[0]: str(clip.name) for clip in reversed(clips.every()) if len(clip.frames) == 1}
    return [lone[number] for number in sorted(lone.keys() - used)][:_MOST_POSES]


def _first(clips: dict[str, Clip]) -> Clip:
    """The default clip, unless that is a long run of all frames and the rows are listed too."""
    first, *others = clips.values()
    return others[0] if first.name is None and others and len(first.frames) > _LONGEST_FIRST_CLIP else first


def _summary(clip: Clip) -> dict[str, Any]:
    first = clip.frames[0]
    facts = {"first": first, "bounds": clip.art[first].bounds, "count": len(clip.frames), "seconds": clip.duration}
    return {"name": clip.name or "", "inferred": clip.inferred or clip.name is None, **facts}


def _details(clip: Clip, sheet: Sheet) -> dict[str, Any]:
    places: list[dict[str, Any]] = []
    for number, flicks, offset in zip(clip.frames, clip.flicks, offsets_of(clip), strict=True):
        frame = sheet.frames[number]
        art = {"pivot": frame.pivot, "boxes": list(frame.boxes.items()), "bounds": frame.bounds}
        places.append({"frame": number, "ms": to_ms(flicks), "offset": offset, "marks": [], **art})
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
