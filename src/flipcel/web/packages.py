"""Installed packages as a page carries them: pure-Python ones, each with what it requires and with its licence."""

import importlib.metadata
import re
from functools import cache
from typing import NamedTuple

from flipcel.errors import FlipcelError

ON_DEMAND = ("uniseg",)
"""The distributions that flipcel imports only for some games. A page fetches each at its first import."""

_COMPILED = re.compile(r"\.(so|pyd|dll|dylib)(\.|$)")
_NOTICE = re.compile(r"(?i)(^|/)(licen[cs]es?/|[^/]*(licen[cs]e|copying|notice|gpl)[^/]*$)")
_UNUSED = re.compile(r"[./]|uniseg/docs/")
"""Files outside `site-packages`, and 10 MB of a manual."""
_IN_EVERY_PAGE = ("numpy", "flipcel")


class Package(NamedTuple):
    files: dict[str, bytes]
    """By their paths in `site-packages`."""
    modules: set[str]
    """The top-level names that it provides."""
    licence: bytes


_distributions_by_module = cache(importlib.metadata.packages_distributions)


def providing(module: str) -> dict[str, Package]:
    """By name, the packages that an import of this top-level module needs. There are none if it is not installed."""
    packages = with_requirements(*_distributions_by_module().get(module, ()))
    # The files of an editable install are not listed.
    return packages if any(module in package.modules for package in packages.values()) else {}


def with_requirements(*names: str) -> dict[str, Package]:
    """These distributions, and those that they require in turn."""
    found: dict[str, Package] = {}
    waiting = [(name, False) for name in names]
    while waiting:
        name, is_conditional = waiting.pop()
        try:
            distribution = importlib.metadata.distribution(name)
            if distribution.name in found or distribution.name in _IN_EVERY_PAGE:
                continue
            found[distribution.name] = _package(distribution)
        except importlib.metadata.PackageNotFoundError:
            continue
        except FlipcelError:
            if is_conditional:  # It is required only on some systems or Pythons.
                continue
            raise
        required = [line for line in distribution.requires or () if not re.search(r"\bextra\s*==", line)]
        waiting += [(re.split(r"[^\w.-]", line)[0], ";" in line) for line in required]
    return found


def licence_of(distribution: importlib.metadata.Distribution) -> bytes:
    """All the notices that a distribution holds, under what its metadata says of its licence."""
    about = distribution.metadata
    fields = [*about.get_all("License-Expression", []), *about.get_all("License", [])]
    fields += [line for line in about.get_all("Classifier", []) if line.startswith("License")]
    files = [file for file in distribution.files or () if _NOTICE.search(file.as_posix())]
    notices = [file.read_binary() for file in files if not file.suffix.startswith(".py")]
    return b"\n\n".join(["\n".join([f"{distribution.name} {distribution.version}", *fields]).encode(), *notices])


def _package(distribution: importlib.metadata.Distribution) -> Package:
    files = {}
    for file in distribution.files or ():
        if _COMPILED.search(file.name):
            raise FlipcelError(
                f"the package {distribution.name} is compiled ({file.name}), so it cannot run in a page; "
                "use a pure-Python one, or do without it"
            )
        # The rest of its metadata may tell where it was installed from.
        is_wanted = file.name == "METADATA" or not file.parts[0].endswith((".dist-info", ".egg-info"))
        if is_wanted and file.suffix not in (".pyc", ".pyi", ".pth") and not _UNUSED.match(file.as_posix()):
            files[file.as_posix()] = file.read_binary()
    modules = {name.partition("/")[0].removesuffix(".py") for name in files if name.endswith(".py")}
    return Package(dict(sorted(files.items())), modules, licence_of(distribution))
