"""What a game's code names: the paths that it reads, lists or only mentions, less those that it only writes."""

import ast
import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from flipcel.web.contents.patterns import FOLDERS, LETTER, OTHER, STAR, UNKNOWN, has_suffix, is_exact, tidied
from flipcel.web.contents.program import Program
from flipcel.web.contents.values import Evaluator, Values


class Kind(Enum):
    """What the code does with a path."""

    SHEET = auto()
    MAP = auto()
    FONT = auto()
    SOUND = auto()
    DATA = auto()
    MENTION = auto()
    WRITE = auto()


class Use(NamedTuple):
    pattern: str
    kind: Kind
    place: str
    """Such as "game.py, line 3"."""


_CALLS = {
    Kind.SHEET: "flipcel.load",
    Kind.MAP: "flipcel.load_map flipcel.load_world",
    Kind.FONT: "flipcel.Font",
    Kind.SOUND: ".sound",
    Kind.DATA: """open io.open codecs.open gzip.open bz2.open lzma.open wave.open .open .read_text .read_bytes
        numpy.load numpy.loadtxt numpy.genfromtxt numpy.fromfile xml.etree.ElementTree.parse xml.dom.minidom.parse
        sqlite3.connect zipfile.ZipFile runpy.run_path""",
    Kind.WRITE: """.write_text .write_bytes .touch .mkdir .unlink os.mkdir os.makedirs os.remove os.unlink .save
        flipcel.save flipcel.export numpy.save numpy.savez numpy.savetxt pygame.image.save""",
}
_KINDS = {name: kind for kind, names in _CALLS.items() for name in names.split()}
_ON_A_PATH = (".open", ".read_text", ".read_bytes", ".write_text", ".write_bytes", ".touch", ".mkdir", ".unlink")
_PATH_IS_SECOND = ("flipcel.save", "flipcel.export", "pygame.image.save")
_WRITING_MODE = re.compile(r"[bt]?[wax][bt+]*")
_EVERYTHING = (STAR, FOLDERS + STAR)


class Uses:
    """All that one program does with paths."""

    def __init__(self, program: Program) -> None:
        self._program, self._evaluator = program, Evaluator(program)
        self._folders = {"."}
        nodes = [node for node in program.files if isinstance(node, ast.expr)]
        calls = [use for node in nodes for use in self._by_call(node)]
        mentions = [use for node in nodes for use in self._mentioned(node)]
        for path, call in self._evaluator.listings.items():
            mentions += self._uses(frozenset([path]), Kind.MENTION, call)
        self.written = {tidied(use.pattern) for use in calls if use.kind is Kind.WRITE}
        """The patterns of what the game writes."""
        self.joined = {tidied(head) for head in self._evaluator.heads}
        """The folders that paths start from. Naming one so does not name all that it holds."""
        self.texts = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
        """Every string in the code."""
        uses = [use for use in calls if use.kind is not Kind.WRITE]
        uses += [
            use._replace(pattern=use.pattern.replace(UNKNOWN, OTHER))  # It may be no path, so it takes in less.
            for use in mentions
            if self._stands_alone(use.pattern)
        ]
        self.read = {
            use._replace(pattern=tidied(use.pattern if folder == "." else f"{folder}/{use.pattern}")): None
            for use in sorted(uses, key=lambda use: (use.pattern, use.place))
            for folder in sorted(self._folders)
            # A variable's other values widen a name or a folder, but do not stand for whole paths.
            if use.pattern and tidied(use.pattern) != OTHER
        }
        """The paths that it may read, in a fixed order."""

    def _by_call(self, node: ast.expr) -> Iterator[Use]:
        name, call = self._program.full_name(node), self._program.parents[node]
        if not (isinstance(call, ast.Call) and call.func is node):
            if name.startswith("flipcel.") and name in _KINDS:  # As in `map(fc.load, names)`.
                yield from self._uses(frozenset([UNKNOWN]), _KINDS[name], node)
            return
        arguments = [*call.args, *(each.value for each in call.keywords)]
        if isinstance(node, ast.Attribute) and name in _ON_A_PATH:
            arguments.insert(0, node.value)
        if not (arguments := arguments[name in _PATH_IS_SECOND :]):
            return
        paths = self._evaluator.values(arguments[0])
        if name == "os.chdir":
            self._folders |= {tidied(path) for path in paths if is_exact(path)}
        elif name in ("importlib.import_module", "__import__"):
            files = (f"{path.replace('.', '/')}{end}" for path in paths for end in (".py", "/__init__.py"))
            yield from self._uses(frozenset(each for each in files if each[0] != UNKNOWN), Kind.DATA, call)
        elif kind := _KINDS.get(name):
            modes = [each.value for each in arguments[1:] if isinstance(each, ast.Constant)]
            writes = kind is Kind.DATA and any(_WRITING_MODE.fullmatch(str(mode)) for mode in modes)
            yield from self._uses(paths, Kind.WRITE if writes else kind, call)

    def _mentioned(self, node: ast.expr) -> Iterator[Use]:
        """What looks like a file's path may reach a reader by some way that was not followed."""
        if isinstance(node, ast.Constant | ast.JoinedStr | ast.BinOp | ast.Call):
            if isinstance(self._program.parents[node], ast.JoinedStr | ast.Compare):
                return
            paths = (path for path in self._evaluator.values(node) if has_suffix(path))
            yield from self._uses(
                frozenset(path for path in paths if not {STAR, LETTER} & set(path)), Kind.MENTION, node
            )

    def _stands_alone(self, pattern: str) -> bool:
        return pattern not in self._evaluator.tails and tidied(pattern) not in (*self.written, *_EVERYTHING)

    def _uses(self, paths: Values, kind: Kind, node: ast.expr) -> list[Use]:
        return [Use(path, kind, f"{self._program.files[node]}, line {node.lineno}") for path in paths]
