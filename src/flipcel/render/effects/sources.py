"""Writing a traced effect as GLSL, and as a Numba loop.

Each step is a call of a function of its name, which `shaders/effect.glsl` and `cpu/effect_operations.py` both define.
"""

import struct
from pathlib import Path

from flipcel.effects.trace import TRUTHS, Program, Step
from flipcel.render.effects import values

_OPERATORS = {"add": "+", "subtract": "-", "multiply": "*"}
_SETTINGS = {"width": values.WIDTH, "height": values.HEIGHT, "time": values.TIME}

_LOOP = """\
from flipcel.render.cpu.effect_operations import *


@kernel("void(int64[:, :, ::1], int64[:, ::1], float32[:, ::1], intp, intp, intp)", SOURCES)
def shade(sources, targets, values, line, part, parts):
    for job in range(len(targets)):
        pictures = picture_of(sources, values, job, 0), picture_of(sources, values, job, 1)
        target, left, top = target_of(targets, values, job)
        width, height = targets[job, 2], targets[job, 3]
        for row in range(height * part // parts, height * (part + 1) // parts):
            x, y = to_floats(lanes()) + (left + 0.5), floats(top + row + 0.5)
            {for_a_row}
            for column in range(0, width, LANES):
                {for_pixels}
                store(words_at(line), column, packed({result}, {straight}, target))
                x = x + LANES
            store_row(line, target, row)
"""


def glsl_of(program: Program) -> str:
    """A `shade` function, for shaders/shading.glsl."""
    lines = [f"#define {name} {column}" for name, column in vars(values).items() if name.isupper()]
    lines += [f"const bool STRAIGHT = {str(program.straight).lower()};"]
    lines += [(Path(__file__).parents[1] / "shaders" / "effect.glsl").read_text("utf-8")]
    lines += ["vec4 shade(ivec2 pixel) {", "    float x = place_of(pixel).x, y = place_of(pixel).y;"]
    for number, step in enumerate(program.steps):
        kind = "bool" if step.operation in TRUTHS else "vec4" if step.operation == "read" else "float"
        lines.append(f"    {kind} v{number} = {_glsl_expression(step)};")
    return "\n".join([*lines, f"    return stored(vec4({_names(program.result)}));", "}", ""])


def _glsl_expression(step: Step) -> str:
    if (column := _column_of(step)) is not None:
        return f"value({column})"
    if step.operation == "constant":
        return f"uintBitsToFloat({_bits(step.detail)}u)"
    return f"read({step.detail}, {_names(step.inputs)})" if step.operation == "read" else _expression(step)


def loop_of(program: Program) -> str:
    """A module whose kernel, `shade`, takes sixteen pixels of a row at a time, for one of several parts of the rows."""
    level, sliding, runs = _along_a_row(program)
    for_a_row, for_pixels = [], []
    for number, step in enumerate(program.steps):
        picture = f"pictures[{step.detail}]"
        if number in runs:
            for_a_row.append(f"run{number} = run_of({picture}, {_names(step.inputs)})")
            found = f"unpacked(read_run(run{number}, column), {picture}, {program.straight})"
        elif step.operation == "read":
            found = f"unpacked(read({picture}, {_names(step.inputs)}), {picture}, {program.straight})"
        else:
            found = _loop_expression(step)
        if number in level or number in sliding:
            for_a_row.append(f"v{number} = {found}")
        if number not in level:
            for_pixels.append(f"v{number} = {found}")
    return _LOOP.format(
        for_a_row="\n            ".join(for_a_row),
        for_pixels="\n                ".join(for_pixels),
        result=_names(program.result),
        straight=program.straight,
    )


def _loop_expression(step: Step) -> str:
    if (column := _column_of(step)) is not None:
        return f"floats(values[job, {column}])"
    return f"as_floats(words({_bits(step.detail)}))" if step.operation == "constant" else _expression(step)


def _along_a_row(program: Program) -> tuple[set[int], set[int], set[int]]:
    """The steps that stay level along a row, those that are `x` plus something level, and the reads of such places.

    Those reads take pixels that lie side by side, and so are a plain load.
    """
    level: set[int] = set()
    sliding: set[int] = set()
    runs: set[int] = set()
    for number, (operation, inputs, _) in enumerate(program.steps):
        orders = [inputs, inputs[::-1]] if operation == "add" else [inputs] if operation in ("subtract", "read") else []
        if any(first in sliding and second in level for first, second in orders):
            (runs if operation == "read" else sliding).add(number)
        elif operation == "x":
            sliding.add(number)
        elif level.issuperset(inputs):
            level.add(number)
    return level, sliding, runs


def _expression(step: Step) -> str:
    if step.operation == "channel":
        return f"v{step.inputs[0]}[{step.detail}]"
    if step.operation in _OPERATORS:
        return f"v{step.inputs[0]} {_OPERATORS[step.operation]} v{step.inputs[1]}"
    return f"do_{step.operation}({_names(step.inputs)})" if step.inputs else step.operation


def _column_of(step: Step) -> int | None:
    return values.ARGUMENTS + int(step.detail) if step.operation == "argument" else _SETTINGS.get(step.operation)


def _names(numbers: tuple[int, ...]) -> str:
    return ", ".join(f"v{number}" for number in numbers)


def _bits(value: float) -> str:
    """Infinity and NaN have no other spelling."""
    return f"0x{struct.pack('>f', value).hex()}"
