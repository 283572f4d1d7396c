"""What PyInstaller cannot see by following imports: modules that load by name, shaders, and a game's files."""

import ast
import logging
import re
from pathlib import Path
from typing import Any

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from flipcel.errors import FlipcelError
from flipcel.web.contents.selection import Selection, Wishes

_TOOLS = re.compile(r"flipcel\.(cli|studio|web|desktop|examples|hosts\.(browser|reload|desktop\.(live|watching)))\b")

hiddenimports = collect_submodules("flipcel", lambda name: not _TOOLS.match(name))
excludedimports = ["flipcel.cli", "flipcel.studio", "flipcel.web", "IPython", "av", "js", "pyglet", "pyodide"]
datas = collect_data_files("flipcel", includes=["render/shaders/*", "export/*.html", "export/*.js"])
# Numba keeps compiled code only for modules that are source files.
module_collection_mode = dict.fromkeys(["flipcel.render", "flipcel.stage.draw"], "py")


def hook(api: Any) -> None:
    """Pack a game's files, and have start_in_bundle.py start it among them."""
    script = Path(api.analysis.inputs[-1])
    try:
        selection = Selection(script, Wishes(), None)
    except FlipcelError as error:
        logging.getLogger("PyInstaller").warning("flipcel packs none of the game's files: %s", error)
        return
    program = selection.program
    is_game = any(isinstance(node, ast.expr) and program.full_name(node) == "flipcel.run" for node in program.files)
    if is_game and (names := [name for name in selection.files() if not name.endswith(".py")]):
        api.add_datas([(str(selection.script.parent / name), str(Path(name).parent)) for name in names])
        api.add_datas([(str(Path(__file__).with_name("flipcel-start-here")), ".")])
