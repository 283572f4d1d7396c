"""Write docs/reference.md from the docstrings: `make reference`. A test holds the page to this."""

import re
from pathlib import Path

import griffe

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs" / "reference.md"
OPENING = """# Reference

Every public name, with its docstring. Each is in `flipcel`, unless its heading gives another module. A class does not
repeat what it has from one before it: a `Text`, for example, has all that a `Sprite` has.
Types are left to your editor. `make reference` writes this page.
"""
SECTIONS = {
    "Art": "load save export.export Sheet Frame Clip",
    "The stage": "run Stage Sprite Sprites hits REMOVE Event Camera View Player",
    "Text and shapes": "Font Text Panel Line Circle",
    "Levels": "load_map load_world Map Level Tiles Objects MapObject",
    "Bodies": "Contact HitWatch raycast RayHit",
    "Motion": "Tween EaseName Timer Script Emitter",
    "Lights and effects": "Light effects effects.effect.effect Effect Pixel Shade",
    "Input, sound and saves": "Keys Pointer Button Touch Pad Sound Volumes storage Storage",
    "Menus": "Menu MenuItem Slider Choice Binding",
    "Testing a game": "hosts.headless.Headless hosts.script.opened hosts.loop.Game saves.Sandbox",
    "Errors": "FlipcelError hosts.NoWindowError",
}
_PREFIXES = {griffe.ParameterKind.var_positional: "*", griffe.ParameterKind.var_keyword: "**"}


def page():
    package = griffe.load("flipcel", search_paths=[ROOT / "src"], allow_inspection=False)
    blocks, described = [OPENING], set()
    for title, paths in SECTIONS.items():
        blocks.append(f"## {title}\n")
        for path in paths.split():
            thing = package[path]
            name = f"flipcel.{path}" if path.startswith(("hosts", "saves")) else thing.name
            blocks += [f"### {name}\n", *_entry(thing.final_target if thing.is_alias else thing, described)]
    return "\n".join(blocks)


def _entry(thing, described):
    maker = thing.all_members.get("__init__") if thing.is_class else thing if thing.is_function else None
    if maker and (thing.is_function or thing.name in ("Sheet", "Stage", "Player", "Font", "Headless")):
        yield f"`{thing.name}{_parameters(maker)}`\n"
    if thing.docstring:
        yield thing.docstring.value + "\n"
    if thing.is_class or thing.is_module:
        members = thing.all_members.values() if thing.is_class else [thing[name] for name in thing.exports]
        members = [each.final_target if each.is_alias else each for each in members if each.name[0] != "_"]
        members.sort(key=lambda each: (each.is_function, each.name))
        if lines := [_line(each, thing) for each in members if each.docstring and each.path not in described]:
            yield "\n".join(lines) + "\n"
        described.update(each.path for each in members)


def _line(member, owner):
    call = _parameters(member, skip_first=owner.is_module) if member.is_function else ""
    return f"- `{member.name}{call}`: " + re.sub(r"\s+", " ", member.docstring.value)


def _parameters(function, skip_first=False):
    parts = []
    for each in list(function.parameters)[skip_first:]:
        if each.kind is griffe.ParameterKind.keyword_only and not any(part[0] == "*" for part in parts):
            parts.append("*")
        if each.kind in _PREFIXES:
            parts.append(_PREFIXES[each.kind] + each.name)
        elif each.name not in ("self", "cls"):
            default = "..." if str(each.default).startswith("_") else each.default
            parts.append(each.name if default is None else f"{each.name}={default}")
    return f"({', '.join(parts)})"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
