"""`flipcel info`: what is in a file, and how it was sliced."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from flipcel.cli.maps import LevelOption, level_of, map_in
from flipcel.cli.options import LoadOptions, SheetFile, with_load_options
from flipcel.cli.tables import print_table, printable
from flipcel.formats import load
from flipcel.formats.common.source import Source
from flipcel.formats.readers import layers_in
from flipcel.sheet import Clip, Sheet
from flipcel.sheet.slicing import Slicing, load_call
from flipcel.sheet.time import to_ms

_FOUND_BY = {
    None: "as given",
    "pixels": "detected from the pixels",
    "name": "from the size in the file's name",
    "islands": "detected as islands",
    "layout": "recognised",
}


@with_load_options
def info(
    file: SheetFile,
    options: LoadOptions,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")] = False,
    preview: Annotated[Path | None, typer.Option(metavar="OUT.png", help="Draw the cuts with their numbers.")] = None,
    level: LevelOption = None,
) -> None:
    """Show a file's frames, clips and timing, and how it was sliced; or a map's layers."""
    if found := map_in(file, level, preview=preview, **options):
        from flipcel.cli.maps.info import print_map

        print_map(found, as_json, f"fc.load_map({file!r}" + (f", level={level_of(level)!r})" if level else ")"))
        return
    sheet = load(file, **options)
    if preview:
        from flipcel.cli.preview import write_preview

        write_preview(sheet, preview)
    kept = {name: value for name, value in options.items() if not (sheet.slicing and hasattr(sheet.slicing, name))}
    call = load_call(file, sheet.slicing, **kept)
    if as_json:
        print(json.dumps(_summary(sheet) | {"load": call}))
        return
    print(_count_and_size(sheet))
    if sheet.slicing:
        print(f"Slicing: {_cuts(sheet.slicing)} ({_FOUND_BY[sheet.slicing.found_by]})")
    if layers := _layers(sheet):
        print("Layers:", ", ".join(printable(name) + " (hidden)" * (not shown) for name, shown in layers.items()))
    _print_clips(sheet)
    print(call)


def _layers(sheet: Sheet) -> dict[str, bool]:
    return layers_in(Source.at(sheet.sources[0])) if len(sheet.sources) == 1 else {}


def _summary(sheet: Sheet) -> dict[str, Any]:
    slicing = sheet.slicing or Slicing((), ())
    return {
        "frames": len(sheet),
        "empty": [number for number, frame in enumerate(sheet) if frame.empty],
        "names": {frame.name: number for number, frame in enumerate(sheet) if frame.name is not None},
        **{
            name: getattr(slicing, name)
            for name in ("cell", "grid", "margin", "spacing", "order", "layout", "found_by")
        },
        "key": slicing.options.get("key"),
        "rects": list(slicing.rects) or None,
        "layers": _layers(sheet),
        "default_clip": sheet.default_clip.name,
        "clips": {
            name: {field: getattr(clip, field) for field in ("frames", "duration", "direction", "repeat", "inferred")}
            | {"ms": _ms(clip), "marks": dict(clip.marks)}
            for name, clip in sheet.clips.items()
        },
    }


def _count_and_size(sheet: Sheet) -> str:
    sizes = {frame.size for frame in sheet}
    width, height = map(max, zip(*sizes, strict=True))
    text = f"{len(sheet)} frame{'s' * (len(sheet) > 1)} of {'up to ' * (len(sizes) > 1)}{width}x{height} px"
    empty = sum(frame.empty for frame in sheet)
    return f"{text}, {empty} empty" if empty else text


def _cuts(slicing: Slicing) -> str:
    if slicing.layout:
        parts = [f"the {slicing.layout} layout"]
    elif slicing.grid is None:
        parts = [f"{len(slicing.rects)} rectangles"]
    else:
        parts = ["one picture" if slicing.grid == (1, 1) else "a {}x{} grid".format(*slicing.grid)]
    shown = ("margin", "spacing", "order", "key")
    return ", ".join(parts + [f"{name} {value}" for name, value in slicing.options.items() if name in shown])


def _print_clips(sheet: Sheet) -> None:
    rows: list[tuple[str, ...]] = []
    default = sheet.default_clip
    for clip in [default, *sheet.clips.values()] if default.name is None else sheet.clips.values():
        name = "(all)" if clip.name is None else clip.name
        times = [f"{each:g}" for each in _ms(clip)]
        notes = [clip.direction, "forever" if clip.repeat is None else f"repeat {clip.repeat}"]
        if clip is default:
            notes.append("default")
        if clip.inferred:
            notes.append("inferred")
        ms = times[0] if len(set(times)) == 1 else " ".join(times)
        rows.append((name, _ranges(clip.frames), ms, f"{clip.duration:g}", ", ".join(notes)))
    print_table(("Clip", "Frames", "ms a frame", "Seconds", "Plays"), rows)


def _ms(clip: Clip) -> list[float]:
    return [round(to_ms(flicks), 3) for flicks in clip.flicks]


def _ranges(numbers: list[int]) -> str:
    """`0-3 7` for 0, 1, 2, 3, 7."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and number == runs[-1][-1] + 1:
            runs[-1][1:] = [number]
        else:
            runs.append([number])
    return " ".join("-".join(map(str, run)) for run in runs)
