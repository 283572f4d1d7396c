"""The paths that an expression can stand for, as patterns, found without running the code."""

import ast
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from math import prod

from flipcel.web.contents.patterns import FOLDERS, OTHER, STAR, UNKNOWN, from_glob, is_exact
from flipcel.web.contents.program import Program, Variable

Values = frozenset[str]

_MOST_VALUES = 500
_LONGEST_PATH = 400
_DEEPEST = 80
_UNKNOWN, _OTHER, _HERE = frozenset([UNKNOWN]), frozenset([OTHER]), frozenset(["."])
_PERCENT_FIELD = re.compile(r"%(?:\((\w+)\))?[-#0 +]*\d*(?:\.\d+)?[a-z]")
_BRACE_FIELD = re.compile(r"\{(\w*)[^{}]*\}")
# These give back what they are given, or a part of it, or the same file by another path.
_PASS_ARGUMENTS = """str fspath abspath realpath normpath relpath expanduser list tuple set frozenset dict sorted
    reversed enumerate zip iter next min max cycle chain deque choice choices sample"""
_PASS_OWNER = "resolve absolute expanduser as_posix lower upper strip copy items keys values get pop popleft"


class Evaluator:
    """A list, a dict or a generator stands for all that it holds."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._known: dict[ast.AST | Variable, Values] = {}
        self._depth = 0
        self.heads: set[str] = set()
        """The values that stand before a slash in some longer path."""
        self.tails: set[str] = set()
        """Those that stand after one."""
        self.listings: dict[str, ast.Call] = {}
        """What the globs and the listings of folders find."""

    def values(self, node: ast.expr | None) -> Values:
        if node is None:
            return _OTHER
        if node not in self._known:
            if self._depth > _DEEPEST:
                return _UNKNOWN
            if isinstance(node, ast.Call):
                self._known[node] = _OTHER  # For a function that calls itself.
            self._depth += 1
            self._known[node] = self._evaluate(node)
            self._depth -= 1
        return self._known[node]

    def _any_of(self, nodes: Iterable[ast.expr | None]) -> Values:
        return frozenset().union(*map(self.values, nodes))

    def _evaluate(self, node: ast.expr) -> Values:
        match node:
            case ast.Constant(value=str(text)) if len(text) < _LONGEST_PATH and is_exact(text):
                return frozenset([text])
            case ast.Constant(value=None):
                return frozenset()
            case ast.Constant():
                return _OTHER
            case ast.JoinedStr():
                return self._strung([self.values(part) for part in node.values])
            case ast.BinOp(op=ast.Add()):
                sides = [self.values(node.left), self.values(node.right)]
                are_lists = isinstance(node.left, ast.List | ast.ListComp) or isinstance(node.right, ast.List)
                return sides[0] | sides[1] if are_lists else self._strung(sides)
            case ast.BinOp(op=ast.Div()):
                return self._joined([self.values(node.left), self.values(node.right)])
            case ast.BinOp(op=ast.Mod()):
                given = node.right.elts if isinstance(node.right, ast.Tuple) else [node.right]
                return self._formatted(self.values(node.left), _PERCENT_FIELD, given, [])
            case ast.Name(id="__file__"):
                return frozenset([self._program.files[node]])
            case ast.Attribute(attr="parent"):
                return self._folders_of(self.values(node.value))
            case ast.Subscript(value=ast.Attribute(attr="parents", value=path), slice=ast.Constant(value=int(up))):
                return self._joined([self.values(path), frozenset(["../" * min(up + 1, 9)])])
            case ast.Attribute(attr="sep"):
                return frozenset("/")
            case ast.Name() | ast.Attribute():
                return self._held_by(node)
            case ast.Subscript():
                return self.values(node.value) | _OTHER
            case ast.FormattedValue() | ast.Starred() | ast.NamedExpr() | ast.DictComp():
                return self.values(node.value)
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp():
                return self.values(node.elt)
            case ast.List() | ast.Tuple() | ast.Set():
                return self._any_of(node.elts)
            case ast.Dict():
                return self._any_of([*node.keys, *node.values])
            case ast.BoolOp():
                return self._any_of(node.values)
            case ast.IfExp():
                return self._any_of([node.body, node.orelse])
            case ast.Call():
                return self._result(node)
        return _UNKNOWN

    def _held_by(self, node: ast.Name | ast.Attribute) -> Values:
        variable = self._program.variable(node)
        if variable not in self._known:
            bindings = self._program.bindings.get(variable, [])
            if not any(bindings):  # Such as a callback's parameter.
                return _UNKNOWN
            self._known[variable] = _OTHER
            found: Values = frozenset()
            for binding in bindings:  # One by one, since in `path = "art/" + path` a value builds on the earlier ones.
                self._known[variable] = found = found | self.values(binding)
        # A library's object may have an attribute of the same name.
        foreign = isinstance(node, ast.Attribute) and not (
            getattr(node.value, "id", "") == "self" or node.attr.isupper()
        )
        return self._known[variable] | _UNKNOWN if foreign else self._known[variable]

    def _result(self, call: ast.Call) -> Values:
        if callees := self._program.callees(call):
            return self._any_of(value for callee in callees for value in self._program.returns.get(callee, [None]))
        full_name = self._program.full_name(call.func)
        name, given = full_name.rpartition(".")[2], [self.values(each) for each in call.args]
        is_method = isinstance(call.func, ast.Attribute) and full_name.startswith(".")
        owner = [self.values(call.func.value)] if isinstance(call.func, ast.Attribute) and is_method else []
        match name, [*owner, *given]:
            case "join", [between, _] if is_method and isinstance(call.args[0], ast.List | ast.Tuple):
                parts = [each for item in call.args[0].elts for each in (between, self.values(item))]
                return self._strung(parts[1:])
            case ("Path" | "PurePath" | "joinpath" | "join", parts) if not (name == "join" and is_method):
                return self._joined(parts or [_HERE])
            case "getcwd" | "cwd", []:
                return _HERE
            case "home", []:
                return frozenset("~")
            case "dirname", [paths]:
                return self._folders_of(paths)
            case "with_name", [paths, names]:
                return self._joined([self._folders_of(paths), names])
            case "with_suffix", [paths, suffixes]:
                stems = frozenset(OTHER if path == UNKNOWN else posixpath.splitext(path)[0] for path in paths)
                return self._strung([stems, suffixes])
            case "replace", [texts, olds, news] if is_method and len(olds) == len(news) == 1:
                return frozenset(text.replace(min(olds), min(news)) for text in texts) | _OTHER
            case "format", [texts, *_] if is_method:
                return self._formatted(texts, _BRACE_FIELD, call.args, call.keywords)
            case "glob" | "iglob" | "rglob" | "listdir" | "scandir" | "iterdir" | "walk", parts:
                return self._listed(call, name, parts)
            case _, parts if name in (_PASS_OWNER if is_method else _PASS_ARGUMENTS).split():
                return frozenset().union(*parts[:1], *parts[1 + is_method :])
        return _UNKNOWN

    def _listed(self, call: ast.Call, name: str, given: list[Values]) -> Values:
        if "glob" in name and given:
            root = [self.values(each.value) for each in call.keywords if each.arg == "root_dir"]
            folders, names = root or given[:-1] or [_HERE], frozenset(map(from_glob, given[-1]))
        else:
            folders, names = given[:1] or [_HERE], frozenset([STAR])
        deep = frozenset([FOLDERS if name in ("rglob", "walk") else ""])
        starts, ends = self._kept_by_loop(call)
        narrowed = frozenset(
            (start + each if each == STAR else each) + (end if each.endswith(STAR) else "")
            for each, start, end in product(names, starts, ends)
        )
        paths = self._joined([*folders, self._strung([deep, narrowed])])
        self.listings |= dict.fromkeys(paths, call)
        return _UNKNOWN if name == "walk" else narrowed if name == "listdir" else paths

    def _kept_by_loop(self, listing: ast.AST) -> tuple[Values, Values]:
        """How the names must start and end, if a loop over the listing does nothing with any others."""
        while isinstance(loop := self._program.parents.get(listing), ast.Call):
            listing = loop
        starts = ends = frozenset([""])
        for test in _conditions(loop):
            match test:
                case ast.Call(func=ast.Attribute(attr="startswith"), args=[start]):
                    starts = self.values(start)
                case ast.Call(func=ast.Attribute(attr="endswith"), args=[end]):
                    ends = self.values(end)
                case ast.Compare(ops=[ast.Eq() | ast.In()]) if re.search("suffix|splitext", ast.unparse(test.left)):
                    ends = self.values(test.comparators[0])
        return starts, ends

    def _formatted(
        self, texts: Values, field: re.Pattern[str], given: Sequence[ast.expr], named: Sequence[ast.keyword]
    ) -> Values:
        arguments = {str(at): each for at, each in enumerate(given)} | {str(each.arg): each.value for each in named}
        results: Values = frozenset()
        for text in texts:
            parts = [
                self.values(arguments.get(piece or str(at // 2))) if at % 2 else frozenset([piece])
                for at, piece in enumerate(field.split(text))
            ]
            results |= self._strung(parts)
        return results

    def _folders_of(self, paths: Values) -> Values:
        def folder(path: str) -> str:
            return posixpath.normpath(f"{path}/..") if "/" in path or is_exact(path) else path

        return frozenset(map(folder, paths))

    def _joined(self, parts: Sequence[Values]) -> Values:
        # An empty folder is the current one.
        folders = [frozenset(each or "." for each in part) for part in parts[:-1]]
        return self._strung([each for part in folders for each in (part, frozenset("/"))] + [parts[-1]])

    def _strung(self, parts: Sequence[Values]) -> Values:
        """Every way to put one value of each part after another."""
        parts = list(parts)
        for at, part in enumerate(parts):
            if any("/" in text or "\\" in text for earlier in parts[:at] for text in earlier):
                self.tails |= part
            if any(text.startswith(("/", "\\")) for later in parts[at + 1 : at + 2] for text in later):
                self.heads |= part
        while prod(map(len, parts)) > _MOST_VALUES:
            parts[parts.index(max(parts, key=len))] = _UNKNOWN
        return frozenset(text if len(text) < _LONGEST_PATH else UNKNOWN for text in map("".join, product(*parts)))


def _conditions(loop: ast.AST | None) -> Iterator[ast.expr]:
    """What must be true of an item for the loop to use it."""
    tests: list[ast.expr] = []
    match loop:
        case ast.comprehension():
            tests = loop.ifs
        case ast.For(body=[ast.If(test=ast.UnaryOp(op=ast.Not(), operand=test), body=[ast.Continue()]), *_]):
            tests = [test]
        case ast.For(body=[*before, ast.If(test=test, orelse=[])]) if all(type(each) is ast.Assign for each in before):
            tests = [test]
    for test in tests:
        yield from test.values if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) else [test]
