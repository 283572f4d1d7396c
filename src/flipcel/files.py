"""Reading a file within the size limit, and writing files whole or not at all."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from flipcel.errors import MAX_FILE_BYTES, FlipcelError

PathLike = str | os.PathLike[str]

LEDGER = ".flipcel-written"
"""The hidden file in which `replacing_folder` notes what it wrote."""


def read_bytes(path: Path) -> bytes:
    """The content of a regular file."""
    try:
        if not path.is_file():
            raise FlipcelError(f"{path}: no such file; paths start from {Path.cwd()}")
        if (size := path.stat().st_size) > MAX_FILE_BYTES:
            raise FlipcelError(f"{path}: {size:,} bytes is over the limit of {MAX_FILE_BYTES:,}; split it")
        return path.read_bytes()
    except OSError as error:
        raise FlipcelError(f"{path}: cannot be read: {error.strerror}") from error


class Batch:
    """Files that change together. Get one from `replacing_together` or `replacing_folder`."""

    def __init__(self, inputs: Iterable[Path]) -> None:
        self.scratches: dict[Path, Path] = {}
        """The stand-in for each file that is to be written."""
        self._inputs: set[tuple[int, int]] = set()
        self._removed: list[Path] = []
        self._new_folders: list[Path] = []
        self.protect(inputs)

    def protect(self, inputs: Iterable[Path]) -> None:
        """Never write or remove these files, and refuse the batch if it already would."""
        self._inputs.update(filter(None, map(_identity, list(inputs))))
        for path in self.scratches:
            self.check(path)

    def check(self, path: Path) -> None:
        """Refuse a path that must not be written."""
        if _identity(path) in self._inputs:
            raise FlipcelError(f"{path}: this is an input, and would be overwritten; choose another output name")
        if path.exists() and not path.is_file():
            raise FlipcelError(f"{path}: this is a folder or a device, not a file; choose another output name")

    def scratch(self, path: Path) -> Path:
        """Where to write what is to become `path`. It has the same suffix, and its folder exists."""
        if "\0" in str(path):
            raise FlipcelError(f"the output must be a path, such as 'walk.gif', not {str(path)!r}")
        if not path.parent.is_dir():
            if blocker := next((folder for folder in path.parents if folder.is_file()), None):
                raise FlipcelError(f"{path}: cannot be written: {blocker} is a file, not a folder; choose another name")
            self._new_folders += [folder for folder in reversed(path.parents) if not folder.exists()]
            path.parent.mkdir(parents=True, exist_ok=True)
        self.check(path)  # Only now does a path like `new/../hero.png` lead anywhere.
        return self.scratches.setdefault(path, _hidden_beside(path))

    def write(self, path: Path, data: bytes) -> None:
        """Have `path` hold `data`."""
        with _reporting(path):
            self.scratch(path).write_bytes(data)

    def remove(self, path: Path) -> None:
        """Have the file `path` go, unless it is an input or is written in this batch."""
        if path.is_file() and _identity(path) not in self._inputs:
            self._removed.append(path)

    def commit(self) -> None:
        """Put every file in place. After an error or an interrupt, put the earlier files back."""
        for path, scratch in self.scratches.items():
            if path.is_file():
                with suppress(PermissionError):  # Some file systems have no modes.
                    scratch.chmod(path.stat().st_mode & 0o777)
        if len(self.scratches) == 1 and not self._removed:
            ((path, scratch),) = self.scratches.items()
            scratch.replace(path)  # A lone file needs no backup.
        else:
            self._swap_all()

    def _swap_all(self) -> None:
        """Backups are made first and as copies, so a kill finds no file missing, and little time to mix them."""
        backups = {path: _hidden_beside(path) for path in [*self._removed, *self.scratches]}
        try:
            for path in filter(os.path.lexists, self.scratches):
                _duplicate(path, backups[path])
            for path, backup in backups.items():
                if path in self.scratches:
                    self.scratches[path].replace(path)
                else:
                    path.replace(backup)
        except BaseException:
            self._restore(backups)
            raise
        for backup in backups.values():
            backup.unlink(missing_ok=True)

    def _restore(self, backups: dict[Path, Path]) -> None:
        for path, backup in reversed(backups.items()):
            if path in self.scratches and self.scratches[path].exists():
                backup.unlink(missing_ok=True)
            elif os.path.lexists(backup):
                backup.replace(path)
            elif path in self.scratches:
                path.unlink(missing_ok=True)

    def discard(self) -> None:
        """Clear away the scratch files, and the folders that were made only for them."""
        for scratch in self.scratches.values():
            with suppress(OSError):
                scratch.unlink()
        for folder in reversed(self._new_folders):
            with suppress(OSError):
                folder.rmdir()


@contextmanager
def replacing_together(subject: Path, inputs: Iterable[Path] = ()) -> Iterator[Batch]:
    """Yield a `Batch` whose files all change if the block ends well, and otherwise none. Errors name `subject`."""
    with _reporting(subject):
        batch = Batch(inputs)
        try:
            yield batch
            batch.commit()
        except BaseException:
            batch.discard()
            raise


@contextmanager
def replacing(path: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block ends well."""
    with replacing_together(path, inputs) as batch:
        yield batch.scratch(path)


@contextmanager
def replacing_folder(folder: Path, job: str, inputs: Iterable[Path] = ()) -> Iterator[Batch]:
    """`replacing_together` for files under `folder`, which also removes what the same `job` wrote there before.

    A file that someone has changed since is theirs, and stays.
    """
    with replacing_together(folder, inputs) as batch:
        yield batch
        _keep_ledger(batch, folder, job)


def _keep_ledger(batch: Batch, folder: Path, job: str) -> None:
    import json

    written = {path.relative_to(folder).as_posix(): [job, _digest(each)] for path, each in batch.scratches.items()}
    try:
        earlier = {name: [by, digest] for name, (by, digest) in json.loads((folder / LEDGER).read_bytes()).items()}
    except (FileNotFoundError, ValueError, TypeError, AttributeError):
        earlier = {}
    others = {name for name, (by, _) in earlier.items() if by != job}
    for name, (_, digest) in earlier.items():
        path = folder / name
        stale = name not in written and name not in others and path.is_file()
        if stale and path.resolve().is_relative_to(folder.resolve()) and _digest(path) == digest:
            batch.remove(path)
    ledger = {name: earlier[name] for name in others} | written
    batch.write(folder / LEDGER, json.dumps(ledger, sort_keys=True).encode())


def _digest(path: Path) -> str:
    import hashlib

    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _duplicate(path: Path, copy: Path) -> None:
    try:
        os.link(path, copy, follow_symlinks=False)
    except (OSError, NotImplementedError):  # FAT and many network drives have no links.
        import shutil

        shutil.copy2(path, copy, follow_symlinks=False)


def _hidden_beside(path: Path) -> Path:
    return path.with_name(f".flipcel-{os.urandom(6).hex()}{path.suffix[:16]}")


@contextmanager
def _reporting(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FlipcelError(f"{path}: cannot be written: {error.strerror or error}") from error
