"""Files that are dropped on the page. A browser gives their names and contents, but not where they lie."""

import os
import shutil
from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path, PureWindowsPath

from flipcel.errors import FlipcelError, naming
from flipcel.files import read_bytes
from flipcel.formats.common.kinds import kind_of
from flipcel.formats.common.source import Source
from flipcel.studio.document import Document


def placed(files: Mapping[str, bytes], root: Path, known: Iterable[str]) -> tuple[Path, bool]:
    """The file or folder to open, and whether it is a copy.

    Files that are among the `known` ones under `root` open where they lie. Others are copied into a new folder there.
    """
    if not files or any(PureWindowsPath(name).name != name or name.startswith(".") for name in files):
        raise FlipcelError(f"cannot open {list(files)!r:.80}; drop a sprite file, with any images that it needs")
    main = _main(files)
    for folder in [(root / file).parent for file in known if Path(file).name == (main or min(files))]:
        if all((folder / name).is_file() and read_bytes(folder / name) == data for name, data in files.items()):
            return folder / main, False
    stem = Path(main).stem.strip(". ") or "dropped"
    names = (stem if number == 1 else f"{stem} {number}" for number in count(1))
    folder = next(root / name for name in names if not os.path.lexists(root / name))
    folder.mkdir()
    try:
        for name, data in files.items():
            (folder / name).write_bytes(data)
        Document(folder / main, root).art({})
    except BaseException:
        shutil.rmtree(folder)
        raise
    return folder / main, True


def _main(files: Mapping[str, bytes]) -> str:
    """The one file, or the atlas that comes with its images. Pictures alone give "", and open as their folder."""
    if len(files) == 1:
        return min(files)
    kinds = {}
    for name, data in sorted(files.items()):
        with naming(name):
            kinds[name] = kind_of(Source(data, None))
    return next((name for name, kind in kinds.items() if kind not in ("still", "animated", "recipe")), "")
