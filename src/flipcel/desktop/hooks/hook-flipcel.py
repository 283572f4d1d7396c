"""What PyInstaller cannot see by following imports: modules that load by name, shaders, and a game's files."""

import logging
import re
from pathlib import Path

from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from flipcel.desktop.freezing import needs_numba
from flipcel.errors import FlipcelError
from flipcel.web.contents.selection import Selection, Wishes

_TOOLS = re.compile(r"flipcel\.(cli|studio|web|desktop|examples|hosts\.(browser|reload|desktop\.(live|watching)))\b")

hiddenimports = collect_submodules("flipcel", lambda name: not _TOOLS.match(name))
excludedimports = ["flipcel.cli", "flipcel.studio", "flipcel.web", "IPython", "av", "js", "pyglet", "pyodide"]
datas = collect_data_files("flipcel", includes=["render/shaders/*", "export/*.html", "export/*.js"])
# Numba keeps compiled code only for modules that are source files.
module_collection_mode = dict.fromkeys(["flipcel.render", "flipcel.stage.draw"], "py")


def _game() -> Selection | None:
    """The files of the script that is being frozen, if it calls `fc.run`."""
    try:
        selection = Selection(Path(CONF["main_script"]), Wishes(), None)
    except FlipcelError as error:
        logging.getLogger("PyInstaller").warning("flipcel packs none of the game's files: %s", error)
        return None
    return selection if "flipcel.run" in selection.program.called() else None


if game := _game():
    if not needs_numba(game.program):
        excludedimports += ["numba", "llvmlite"]
    if names := [name for name in game.files() if not name.endswith(".py")]:
        datas += [(str(game.script.parent / name), str(Path(name).parent)) for name in names]
        datas += [(str(Path(__file__).with_name("flipcel-start-here")), ".")]  # For rthooks/start_in_bundle.py.
