# PyInstaller runs this, with its own classes at hand, in the scratch folder that freezing.py has filled.
import json
import sys
from pathlib import Path

from flipcel.desktop import GAME_FOLDER
from flipcel.desktop.licences import notices_for
from flipcel.web.contents.folder import PROGRAM_FOLDER

job = json.loads(Path("job.json").read_bytes())
name = job.pop("name")
found = Analysis(["flipcel_entry.py"], **job)

Path("licenses").mkdir()
for file, notice in notices_for(entry[0] for entry in [*found.pure, *found.binaries]).items():
    Path("licenses", file).write_bytes(notice)
# These go in now, since a macOS bundle is signed as it is made, and must not change afterwards.
added = [path for folder in (GAME_FOLDER, "licenses") for path in Path(folder).rglob("*") if path.is_file()]
data = [(str(path), str(path.absolute()), "DATA") for path in added]

program = EXE(
    PYZ(found.pure),
    found.scripts,
    name=name,
    exclude_binaries=True,
    console=sys.platform == "linux",
    contents_directory=PROGRAM_FOLDER,
)
folder = COLLECT(program, found.binaries, found.datas, data, name="program")
BUNDLE(folder, name=f"{name}.app")  # Only macOS has bundles. Elsewhere this does nothing.
