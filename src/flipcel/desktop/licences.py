"""The licence notices of all that a desktop build ships."""

import importlib.metadata
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path

from flipcel.web.packages import licence_of


def notices_for(modules: Iterable[str]) -> dict[str, bytes]:
    """Files by name, for a program that holds these modules. They are by their dotted names, or by their paths."""
    providers = importlib.metadata.packages_distributions()
    tops = {Path(module).parts[0].partition(".")[0] for module in modules}
    # PyInstaller's loader starts the program.
    names = {"flipcel", "pyinstaller", *(name for top in tops for name in providers.get(top, ()))}
    notices = {f"{name}-LICENSE.txt": licence_of(importlib.metadata.distribution(name)) for name in sorted(names)}
    notices["libraries.txt"] = Path(__file__).with_name("libraries.txt").read_bytes()
    for folder in sysconfig.get_path("stdlib"), sys.base_prefix:  # Windows has it in the second.
        for file in Path(folder).glob("LICENSE*.txt"):
            notices["Python-LICENSE.txt"] = file.read_bytes()
    return notices
