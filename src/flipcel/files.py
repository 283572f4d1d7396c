"""Reading a file within the size limit, and writing files whole or not at all."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

from flipcel.errors import MAX_FILE_BYTES, FlipcelError

PathLike = str | os.PathLike[str]

LEDGER = ".flipcel-written"
"""The hidden file in which `replacing_folder` notes what it wrote: the one record of which files are ours."""
READ_EVENT = "flipcel.read"
"""The audit event, with the path, that `reading` raises."""
_RETRIES = 100 if sys.platform == "win32" else 0
_RETRY_SECONDS = 0.01
_Result = TypeVar("_Result")


def retrying(operation: Callable[..., _Result], *arguments: object) -> _Result:
    """Do an operation on a file. Windows refuses many while another program, such as a virus scanner, has it open."""
    for _ in range(_RETRIES):
        with suppress(PermissionError):
            return operation(*arguments)
        time.sleep(_RETRY_SECONDS)
    return operation(*arguments)


def read_bytes(path: Path) -> bytes:
    """The content of a regular file."""
    with reading(path) as file:
        return file.read()


@contextmanager
def reading(path: Path) -> Iterator[BinaryIO]:
    """A regular file, open for the length of the block."""
    sys.audit(READ_EVENT, path)
    try:
        if not path.is_file():
            raise FlipcelError(f"{path}: no such file; paths start from {Path.cwd()}")
        if (size := path.stat().st_size) > MAX_FILE_BYTES:
            raise FlipcelError(f"{path}: {size:,} bytes is over the limit of {MAX_FILE_BYTES:,}; split it")
        with retrying(lambda: path.open("rb")) as file:
            yield file
    except OSError as error:
        raise FlipcelError(f"{path}: cannot be read: {error.strerror}") from error


def stamp_of(path: Path) -> tuple[int, ...] | None:
    """Something quick to get that changes whenever the file does. None if there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def write_durably(path: Path, data: bytes) -> None:
    """Write, and wait for the disk. Else a power cut could leave the file empty after it has replaced another."""
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


class Link(bytes):
    """The content of a symbolic link, which is its target. `Batch.write` makes a link of it."""

    @classmethod
    def at(cls, path: Path) -> "Link":
        return cls(os.fsencode(path.readlink()))


class Batch:
    """Files that change together. Get one from `replacing_together` or `replacing_folder`."""

    def __init__(self, inputs: Iterable[Path], may_replace: Callable[[Path], bool]) -> None:
        self.scratches: dict[Path, Path] = {}
        """The stand-in for each file that is to be written."""
        self._may_replace = may_replace
        self._allowed: set[Path] = set()
        self._inputs: set[tuple[int, int]] = set()
        self._removed: list[Path] = []
        self._new_folders: list[Path] = []
        self.protect(inputs)

    def protect(self, inputs: Iterable[Path]) -> None:
        """Never write or remove these files, and refuse the batch if it already would."""
        self._inputs.update(filter(None, map(_identity, list(inputs))))
        for path in self.scratches:
            self._check(path)

    def allow(self, paths: Iterable[Path]) -> None:
        """Let these files be replaced: flipcel wrote them, and they have not been changed since."""
        self._allowed.update(paths)

    def _check(self, path: Path) -> None:
        if _identity(path) in self._inputs:
            raise FlipcelError(f"{path}: this is an input, and would be overwritten; choose another output name")
        if path.exists() and not path.is_file():
            raise FlipcelError(f"{path}: this is a folder or a device, not a file; choose another output name")

    def _spare(self, path: Path) -> None:
        """Leave somebody else's file alone if it already holds what is to be written, and otherwise refuse."""
        if path in self._allowed or not os.path.lexists(path) or self._may_replace(path):
            self._allowed.add(path)
        elif digest(path) == digest(self.scratches[path]):
            self.scratches.pop(path).unlink()
        else:
            raise FlipcelError(
                f"{path}: would be replaced, but flipcel did not write it for this output, or it has been changed "
                "since; choose another output name, or replace it with --force (force=True)"
            )

    def scratch(self, path: Path) -> Path:
        """Where to write what is to become `path`. It has the same suffix, and its folder exists."""
        scratch = self._stand_in(path)
        self._check(path)  # Only now does a path like `new/../hero.png` lead anywhere.
        return scratch

    def _stand_in(self, path: Path) -> Path:
        if "\0" in str(path):
            raise FlipcelError(f"the output must be a path, such as 'walk.gif', not {str(path)!r}")
        if not path.parent.is_dir():
            if blocker := next((folder for folder in path.parents if folder.is_file()), None):
                raise FlipcelError(f"{path}: cannot be written: {blocker} is a file, not a folder; choose another name")
            self._new_folders += [folder for folder in reversed(path.parents) if not folder.exists()]
            path.parent.mkdir(parents=True, exist_ok=True)
        return self.scratches.setdefault(path, _hidden_beside(path))

    def write(self, path: Path, data: bytes) -> None:
        """Have `path` hold `data`."""
        with _reporting(path):
            if isinstance(data, Link):
                self._stand_in(path).symlink_to(os.fsdecode(data))
            else:
                self.scratch(path).write_bytes(data)
            self._spare(path)

    def remove(self, path: Path) -> None:
        """Have the file `path` go, unless it is an input or is written in this batch."""
        if os.path.lexists(path) and _identity(path) not in self._inputs:
            self._removed.append(path)

    def settle(self) -> None:
        """Refuse the batch if it would replace a file that it may not."""
        for path in list(self.scratches):
            self._spare(path)

    def commit(self) -> None:
        """Put every file in place. After an error or an interrupt, put the earlier files back."""
        self.settle()
        for path, scratch in self.scratches.items():
            if path.is_file() and not scratch.is_symlink():
                with suppress(PermissionError):  # Some file systems have no modes.
                    scratch.chmod(path.stat().st_mode & 0o777)
        if len(self.scratches) == 1 and not self._removed:
            ((path, scratch),) = self.scratches.items()
            retrying(scratch.replace, path)  # A lone file needs no backup.
        else:
            self._swap_all()

    def _swap_all(self) -> None:
        """Backups are made first, so a kill finds no file missing, and little time to mix old files with new."""
        import shutil

        backups = {path: _hidden_beside(path) for path in [*self._removed, *self.scratches]}
        try:
            for path in filter(os.path.lexists, self.scratches):
                # Not a hard link: Windows cannot delete one while another program has the file open.
                shutil.copy2(path, backups[path], follow_symlinks=False)
            for path, backup in backups.items():
                with _reporting(path):
                    if path in self.scratches:
                        retrying(self.scratches[path].replace, path)
                    else:
                        retrying(path.replace, backup)
        except BaseException:
            for path, backup in reversed(backups.items()):
                with suppress(OSError):  # One file that is locked must not keep the others from coming back.
                    self._restore(path, backup)
            raise
        _delete(backups.values())

    def _restore(self, path: Path, backup: Path) -> None:
        if path in self.scratches and os.path.lexists(self.scratches[path]):
            _delete([backup])
        elif os.path.lexists(backup):
            retrying(backup.replace, path)
        elif path in self.scratches:
            retrying(path.unlink)

    def discard(self) -> None:
        """Clear away the scratch files, and the folders that were made only for them."""
        _delete(self.scratches.values())
        for folder in reversed(self._new_folders):
            with suppress(OSError):
                folder.rmdir()


@contextmanager
def replacing_together(
    subject: Path, inputs: Iterable[Path] = (), may_replace: Callable[[Path], bool] = lambda _: False
) -> Iterator[Batch]:
    """Yield a `Batch` whose files all change if the block ends well, and otherwise none.

    `subject` is the output that the user named. Any other file is replaced only if `may_replace` or the batch allows.
    """
    with _unwinding_on_signals(), _reporting(subject):
        batch = Batch(inputs, may_replace)
        batch.allow([subject])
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
def replacing_folder(
    folder: Path, job: str | None, inputs: Iterable[Path] = (), *, force: bool = False, named: Path | None = None
) -> Iterator[Batch]:
    """`replacing_together` for files under `folder`, which also removes what the same `job`, if any, wrote before.

    A file that flipcel did not write, or that someone has changed since, stays. Only `force` replaces it.
    An output of several files, such as an atlas, gives the one that the user `named`, and that file's name as its job.
    """
    import json

    def is_ours(path: Path) -> bool:
        owner, recorded = earlier.get(path.relative_to(folder).as_posix(), (None, None))
        if isinstance(owner, str) and owner != job and (folder / owner).is_file():
            return False  # It is a page of another atlas.
        return _is_unchanged(path, recorded, named)

    with ExitStack() as turn, replacing_together(named or folder, inputs, lambda path: force or is_ours(path)) as batch:
        earlier = _read_ledger(folder)
        yield batch
        batch.settle()
        written = {path.relative_to(folder).as_posix(): (job, digest(each)) for path, each in batch.scratches.items()}
        batch.scratch(folder / LEDGER)
        turn.enter_context(_taking_turns(folder))
        others = {name: entry for name, entry in _read_ledger(folder).items() if job is None or entry[0] != job}
        for path in (folder / name for name in earlier.keys() - written.keys() - others.keys()):
            if path.resolve().is_relative_to(folder.resolve()) and is_ours(path):
                batch.remove(path)
        batch.allow([folder / LEDGER])
        batch.write(folder / LEDGER, json.dumps(others | written, sort_keys=True).encode())


def _is_unchanged(path: Path, recorded: str | None, named: Path | None) -> bool:
    import hashlib

    if recorded and recorded == digest(path):
        return True
    if not path.is_file():
        return False
    # Version control may change line ends. Release 0.2 kept the start of this hash in the named file itself.
    hashed = hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()
    return hashed == recorded or bool(named and named.is_file() and hashed[:16].encode() in named.read_bytes())


@contextmanager
def _taking_turns(folder: Path) -> Iterator[None]:
    """Keep programs that write into one folder at once, as under `make -j`, from losing each other's entries."""
    with ExitStack() as held:
        with suppress(ImportError, OSError):  # Windows and some network drives cannot lock a folder.
            import fcntl

            descriptor = os.open(folder, os.O_RDONLY)
            held.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield


def _read_ledger(folder: Path) -> dict[str, tuple[str | None, str | None]]:
    """The job and the digest of each file that was written, by its path from the folder."""
    import json

    try:
        return {name: (job, hashed) for name, (job, hashed) in json.loads((folder / LEDGER).read_bytes()).items()}
    except (FileNotFoundError, NotADirectoryError, ValueError, TypeError, AttributeError):
        return {}


def digest(path: Path) -> str | None:
    """The SHA-256 of a file or of a link's target, in hex, or None if there is no such file."""
    import hashlib

    if path.is_symlink():
        return hashlib.sha256(Link.at(path)).hexdigest()
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class _Signalled(BaseException):
    pass


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """A signal that would end the program at once, as closing its terminal does, first lets the block clear up."""
    import signal

    def unwind(number: int, _: object) -> None:
        for each in taken:
            signal.signal(each, signal.SIG_IGN)  # A shell and its terminal each send one.
        received.append(number)
        raise _Signalled

    received: list[int] = []
    taken = []
    with suppress(ValueError):  # Only the main thread can take signals.
        for number in (getattr(signal, name) for name in ("SIGHUP", "SIGTERM") if hasattr(signal, name)):
            if signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, unwind)
                taken.append(number)
    try:
        yield
    finally:
        for number in taken:
            if received or signal.getsignal(number) is unwind:
                signal.signal(number, signal.SIG_DFL)
        for number in received:
            signal.raise_signal(number)


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _delete(paths: Iterable[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            if sys.platform == "win32":
                path.chmod(0o666)  # It will not delete a file that is read-only.
            retrying(path.unlink)


def _hidden_beside(path: Path) -> Path:
    return path.with_name(f".flipcel-{os.urandom(6).hex()}{path.suffix[:16]}")


@contextmanager
def _reporting(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FlipcelError(f"{path}: cannot be written: {error.strerror or error}") from error
