"""What the page can ask for. Each request names a file, as a path from the studio's folder."""

import os
from base64 import b64decode
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from flipcel.errors import FlipcelError
from flipcel.formats.common.numbered import natural_key
from flipcel.formats.common.source import CUTS
from flipcel.formats.folder_files import STILL
from flipcel.formats.following import Arguments
from flipcel.formats.recipe import SUFFIX, Recipe
from flipcel.sheet.frame import Point
from flipcel.studio.document import Document
from flipcel.studio.downloads import Download, download, warnings_for
from flipcel.studio.dropping import APART, adopted, placed
from flipcel.studio.look import Look
from flipcel.studio.merging import Keep
from flipcel.studio.stance import stance
from flipcel.studio.view import view

_SPRITE_FILES = (
    *STILL,
    *[".gif", ".aseprite", ".ase", ".piskel", ".json", ".xml", ".plist", ".atlas", ".tres", ".tscn", ".tsx"],
)
_CUTS, _PIVOTS = set(CUTS), {"pivot", "pivot_px"}
_MOST_LISTED, _MOST_OPEN = 5000, 4


class Workspace:
    """One file, or a folder and all that is in it. `arguments` are `load`'s, for what was named on the command line."""

    def __init__(self, path: Path, arguments: Arguments) -> None:
        path = path.resolve()
        self._browsing = path.is_dir()
        self.root = path if self._browsing else path.parent
        self._first, self._arguments = "." if self._browsing else path.name, arguments
        self._dropped: list[str] = []
        self._documents: dict[str, Document] = {}
        if not self._browsing:
            document = self._document(self._first)
            document.art(self._started(self._first, document.saved()).load)

    def files(self) -> dict[str, Any]:
        """The file to open first, and the others that the user may choose."""
        files = _listed(self.root) if self._browsing else self._dropped
        return {"first": self._first, "folder": self.root.name, "files": files, "apart": self._apart()}

    def drop(self, files: dict[str, str]) -> dict[str, Any]:
        """Take files that were dropped on the page, as base64 by their names, and say which to open."""
        known = [*_listed(self.root), *self._apart()]
        path, is_copy = placed({name: b64decode(data) for name, data in files.items()}, self.root, known)
        return {"file": self._offered(path), "copied": is_copy}

    def adopt(self, file: str) -> dict[str, Any]:
        """Move a dropped copy, with its saved edits, into the studio's folder, and say where it is now."""
        path = adopted(self._document(file).art_path, self.root)
        del self._documents[file]
        return {"file": self._offered(path)}

    def _offered(self, path: Path) -> str:
        file = path.relative_to(self.root).as_posix() + "/" * (path.is_dir() and path != self.root)
        if file not in (self._first, *self._dropped) and not self._is_apart(file):
            self._dropped.append(file)
        return file

    def _is_apart(self, file: str) -> bool:
        return (self.root / file).resolve().is_relative_to(self.root / APART)

    def _apart(self) -> list[str]:
        """The copies of dropped files."""
        return [f"{APART}/{file}" for file in _listed(self.root / APART)]

    def open(self, file: str) -> dict[str, Any]:
        """The saved edits, and those to start from."""
        document = self._document(file)
        version, saved = document.version(), document.saved()
        names = {"id": str(document.saved_path), "title": document.art_path.name, "savedName": document.saved_path.name}
        return names | {"version": version, "saved": saved.record(), "edits": self._started(file, saved).record()}

    def state(self, file: str) -> dict[str, Any]:
        """What the page watches, to learn of changes on disk."""
        document = self._document(file)
        return {"stamp": document.stamp(), "version": document.version()}

    def view(
        self, file: str, edits: Arguments, clip: str | None = None, look: Arguments | None = None
    ) -> dict[str, Any]:
        document, recipe = self._edited(file, edits)
        return view(document, recipe, clip, Look(**look or {})) | {"stamp": document.stamp_when_read()}

    def stance(self, file: str, edits: Arguments, frame: int) -> dict[str, Point]:
        document, recipe = self._edited(file, edits)
        return stance(document.art(recipe.load).load(recipe.load).sheet[frame])

    def picture(self, file: str, name: str) -> Download:
        for picture in self._document(file).pictures():
            if picture.name == name:
                return Download(f"{name}.png", picture.png, [])
        raise FlipcelError(f"{file}: its picture has changed; reload the page")

    def save(
        self, file: str, edits: Arguments, version: str | None, base: Arguments | None = None, keep: Keep | None = None
    ) -> dict[str, Any]:
        """The edits started from the saved edits `base`. If others have been saved since, the two are merged.

        `version` is the saved file that the user knows of: that of `base`, or that whose clashes `keep` settles.
        """
        document, recipe = self._edited(file, edits)
        on_disk = document.version()
        is_merged = bool(base and on_disk and (keep or on_disk != version))
        if is_merged:
            recipe = document.with_saved(recipe, Recipe.from_record(base), keep if on_disk == version else None)
        saved = document.save(recipe, on_disk if is_merged else version)
        if file == self._first:
            self._arguments = {}
        return {"version": document.version(), "saved": saved.record(), "merged": is_merged}

    def warnings(
        self, file: str, edits: Arguments, format: str, clip: str | None = None, look: Arguments | None = None
    ) -> list[str]:
        """What an export would leave out."""
        document, recipe = self._edited(file, edits)
        return warnings_for(document.sheet(recipe), format, clip, Look(**look or {}).angles)

    def export(
        self,
        file: str,
        edits: Arguments,
        format: str,
        clip: str | None = None,
        look: Arguments | None = None,
        **options: Any,
    ) -> Download:
        """`options` are `scale` and `background`, for an animation."""
        document, recipe = self._edited(file, edits)
        sheet = Look(**look or {}).on(document.sheet(recipe))
        return download(sheet, format, f"{document.art_path.stem} {clip or ''}", self.root, clip, **options)

    def _started(self, file: str, saved: Recipe) -> Recipe:
        """Options on the command line take the place of the saved ones of their kind."""
        given = self._arguments if file == self._first else {}
        dropped = {*_CUTS, "margin", "spacing", "order"} if _CUTS & given.keys() else set()
        dropped |= _PIVOTS if _PIVOTS & given.keys() else set()
        return replace(saved, load={name: value for name, value in saved.load.items() if name not in dropped} | given)

    def _edited(self, file: str, edits: Arguments) -> tuple[Document, Recipe]:
        document = self._document(file)
        return document, document.own(Recipe.from_record(edits))

    def _document(self, file: str) -> Document:
        if not self._browsing and file not in (self._first, *self._dropped) and not self._is_apart(file):
            raise FlipcelError(f"this studio has only {self._first} open; to choose among files, start it on a folder")
        latest = self._documents.pop(file) if file in self._documents else Document(self.root / file, self.root)
        self._documents[file] = latest
        if len(self._documents) > _MOST_OPEN:
            del self._documents[next(iter(self._documents))]
        return latest


def _listed(root: Path) -> list[str]:
    """Sprite files, and folders that hold several at any depth. A saved file opens with its art, so it is left out."""
    found: list[str] = []
    for place, folders, files in os.walk(root):
        folders[:] = [name for name in folders if not name.startswith((".", "__")) and name != "node_modules"]
        names = [name for name in files if name.lower().endswith(_SPRITE_FILES) and not name.startswith(".")]
        saved = {name + SUFFIX for name in (Path(place).name, *names)}
        names = [name for name in names if name not in saved]
        start = "".join(part + "/" for part in Path(place).relative_to(root).parts)
        found += [start + name for name in names]
        if len(found) > _MOST_LISTED:
            break
    held = Counter(file[: end + 1] for file in found for end, letter in enumerate(file) if letter == "/")
    return sorted([*found, *(folder for folder, count in held.items() if count > 1)], key=natural_key)
