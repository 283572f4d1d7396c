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
from flipcel.formats.following import Arguments
from flipcel.formats.recipe import SUFFIX, Recipe
from flipcel.studio.document import Document
from flipcel.studio.downloads import Download, download
from flipcel.studio.dropping import placed
from flipcel.studio.look import Look
from flipcel.studio.view import view

_SPRITE_FILES = ".png .apng .gif .webp .jpg .jpeg .bmp .tga .qoi .tif .tiff .pcx .aseprite .ase .json .xml .plist"
_SPRITE_FILES += " .atlas .tres .tscn .tsx .piskel"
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
        return {"first": self._first, "folder": self.root.name, "files": files}

    def drop(self, files: dict[str, str]) -> dict[str, Any]:
        """Take files that were dropped on the page, as base64 by their names, and say which to open."""
        path, is_copy = placed({name: b64decode(data) for name, data in files.items()}, self.root, _listed(self.root))
        file = path.relative_to(self.root).as_posix()
        if file not in (self._first, *self._dropped):
            self._dropped.append(file)
        return {"file": file, "copied": is_copy}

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

    def view(self, file: str, edits: Any, clip: str | None = None, look: Any = None) -> dict[str, Any]:
        document, recipe = self._edited(file, edits)
        return view(document, recipe, clip, Look(**look or {})) | {"stamp": document.stamp_when_read()}

    def picture(self, file: str, name: str) -> Download:
        for picture in self._document(file).pictures():
            if picture.name == name:
                return Download(f"{name}.png", picture.png, [])
        raise FlipcelError(f"{file}: its picture has changed; reload the page")

    def save(self, file: str, edits: Any, version: str | None) -> dict[str, Any]:
        document, recipe = self._edited(file, edits)
        saved = document.save(recipe, version)
        self._arguments = {} if file == self._first else self._arguments
        return {"version": document.version(), "saved": saved.record()}

    def export(
        self, file: str, edits: Any, format: str, clip: str | None = None, look: Any = None, **options: Any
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

    def _edited(self, file: str, edits: Any) -> tuple[Document, Recipe]:
        document = self._document(file)
        return document, document.own(Recipe.from_record(edits))

    def _document(self, file: str) -> Document:
        if not self._browsing and file not in (self._first, *self._dropped):
            raise FlipcelError(f"this studio has only {self._first} open; to choose among files, start it on a folder")
        latest = self._documents.pop(file) if file in self._documents else Document(self.root / file, self.root)
        self._documents[file] = latest
        if len(self._documents) > _MOST_OPEN:
            del self._documents[next(iter(self._documents))]
        return latest


def _listed(root: Path) -> list[str]:
    """Sprite files, and folders that hold several at any depth. A saved file opens with its art, so it is left out."""
    found: list[str] = []
    suffixes = tuple(_SPRITE_FILES.split())
    for place, folders, files in os.walk(root):
        folders[:] = [name for name in folders if not name.startswith((".", "__")) and name != "node_modules"]
        names = [name for name in files if name.lower().endswith(suffixes) and not name.startswith(".")]
        saved = {name + SUFFIX for name in (Path(place).name, *names)}
        names = [name for name in names if name not in saved]
        start = "".join(part + "/" for part in Path(place).relative_to(root).parts)
        found += [start + name for name in names]
        if len(found) > _MOST_LISTED:
            break
    held = Counter(file[: end + 1] for file in found for end, letter in enumerate(file) if letter == "/")
    return sorted([*found, *(folder for folder, count in held.items() if count > 1)], key=natural_key)
