"""What a game's code does with paths: those that it reads, lists or only mentions, and those that it writes."""

import ast
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from flipcel.web.contents.patterns import FOLDERS, OTHER, STAR, UNKNOWN, has_suffix, is_exact, tidied
from flipcel.web.contents.program import Program
from flipcel.web.contents.spellings import Spellings

Kind = Literal["sheet", "map", "font", "sound", "data", "mention", "write"]


class Use(NamedTuple):
    pattern: str
    kind: Kind
    place: str
    """Such as "game.py, line 3"."""


_CALLS: dict[Kind, str] = {
    "sheet": "flipcel.load",
    "map": "flipcel.load_map flipcel.load_world",
    "font": "flipcel.Font",
    "sound": ".sound .music",
    "data": """open io.open codecs.open gzip.open bz2.open lzma.open wave.open .open .read_text .read_bytes
        numpy.load numpy.loadtxt numpy.genfromtxt numpy.fromfile xml.etree.ElementTree.parse xml.dom.minidom.parse
        sqlite3.connect zipfile.ZipFile runpy.run_path""",
    "write": """.write_text .write_bytes .touch .mkdir .unlink os.mkdir os.makedirs os.remove os.unlink .save
        flipcel.save flipcel.export numpy.save numpy.savez numpy.savetxt pygame.image.save""",
}
_KINDS = {name: kind for kind, names in _CALLS.items() for name in names.split()}
_ON_A_PATH = (".open", ".read_text", ".read_bytes", ".write_text", ".write_bytes", ".touch", ".mkdir", ".unlink")
_PATH_IS_SECOND = ("flipcel.save", "flipcel.export", "pygame.image.save")
_WRITING_MODE = re.compile(r"[bt]?[wax][bt+]*")


class Uses:
    """All that one program does with paths."""

    def __init__(self, program: Program) -> None:
        self._program, self._spellings, self._folders = program, Spellings(program), {"."}
        docstrings = {node.value for node in program.files if isinstance(node, ast.Expr)}
        nodes = [
            node
            for node in program.files
            if isinstance(node, ast.expr) and not (isinstance(node, ast.Constant) and node in docstrings)
        ]
        calls = [use for node in nodes for use in self._by_call(node)]
        mentions = [use for node in nodes for use in self._mentioned(node)]
        self.texts = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
        """Every string in the code."""
        self.written = {tidied(use.pattern) for use in calls if use.kind == "write"}
        self.parts = set(map(tidied, parts := self._spellings.parts))
        # A mention whose way to a call is known adds nothing to that call.
        known = {tidied(use.pattern) for use in calls} | {STAR, FOLDERS + STAR}
        uses = [use for use in calls if use.kind != "write"]
        uses += [use for use in mentions if tidied(use.pattern) not in known and use.pattern not in parts]
        self.read = sorted(
            use._replace(pattern=tidied(use.pattern if folder == "." else f"{folder}/{use.pattern}"))
            for use in set(uses)
            for folder in self._folders
            # A variable's other values widen a name or a folder, but do not stand for whole paths.
            if use.pattern and tidied(use.pattern) != OTHER
        )
        """The paths that it may read."""

    def _by_call(self, node: ast.expr) -> Iterator[Use]:
        name, call = self._program.full_name(node), self._program.parents[node]
        if not (isinstance(call, ast.Call) and call.func is node):
            if name.startswith("flipcel.") and name in _KINDS:  # As in `map(fc.load, names)`.
                yield from self._uses({UNKNOWN}, _KINDS[name], node)
            return
        arguments = [*call.args, *(each.value for each in call.keywords)]
        if isinstance(node, ast.Attribute) and name in _ON_A_PATH:
            arguments.insert(0, node.value)
        elif name in _PATH_IS_SECOND:
            arguments = arguments[1:]
        if not arguments:
            return
        paths = self._spellings.of(arguments[0])
        if name == "os.chdir":
            self._folders |= {tidied(path) for path in paths if is_exact(path)}
        elif name in ("importlib.import_module", "__import__"):
            files = (f"{path.replace('.', '/')}{end}" for path in paths for end in (".py", "/__init__.py"))
            yield from self._uses({each for each in files if each[0] != UNKNOWN}, "data", call)
        elif kind := _KINDS.get(name):
            modes = [each.value for each in arguments[1:] if isinstance(each, ast.Constant)]
            writes = kind == "data" and any(_WRITING_MODE.fullmatch(str(mode)) for mode in modes)
            yield from self._uses(paths, "write" if writes else kind, call)

    def _mentioned(self, node: ast.expr) -> list[Use]:
        """A listing, or what looks like a file's path, may reach a reader by some way that was not followed."""
        if not isinstance(node, ast.Constant | ast.JoinedStr | ast.BinOp | ast.Call):
            return []
        if isinstance(self._program.parents[node], ast.JoinedStr | ast.Compare):
            return []
        paths = {path for path in self._spellings.of(node) if has_suffix(path) or STAR in path}
        return self._uses(self._spellings.listings.get(node, paths), "mention", node)

    def _uses(self, paths: set[str], kind: Kind, node: ast.expr) -> list[Use]:
        return [Use(path, kind, f"{self._program.files[node]}, line {node.lineno}") for path in paths]
