"""The ways in which games spell a path. Each gives patterns, in which whatever else the code does is unknown."""

import ast
import posixpath
import re
from collections.abc import Iterable
from itertools import product
from math import prod

from flipcel.web.contents.patterns import FOLDERS, OTHER, STAR, UNKNOWN, from_glob, is_exact
from flipcel.web.contents.program import Program, Variable

_MOST_PATHS = 500
_LONGEST_PATH = 400
_DEEPEST = 80
_FIELD = re.compile(r"%(?:\(\w+\))?[-#0 +]*\d*[sdi]|\{[^{}]*\}")
# These give back what they are given, or some of it, or the same file by another path.
_PASSING = re.compile(
    r"os\.path\.\w+path|os\.fspath|str|list|tuple|sorted|reversed|enumerate|zip|random\.choice"
    r"|\.(resolve|absolute|as_posix|lower|strip|items|keys|values|get|pop)"
)


class Spellings:
    """The paths that each expression can stand for. A list or a dict stands for all that it holds."""

    def __init__(self, program: Program) -> None:
        self._program, self._depth = program, 0
        self._known: dict[ast.AST | Variable, set[str]] = {}
        self.parts: set[str] = set()
        """The folders and names that longer paths are joined from. Naming one so names nothing by itself."""
        self.listings: dict[ast.expr, set[str]] = {}
        """What each listing of a folder finds."""

    def of(self, *nodes: ast.expr | None) -> set[str]:
        """The patterns of any of these."""
        for node in nodes:
            if node and node not in self._known and self._depth < _DEEPEST:
                self._depth += 1
                self._known[node] = self._spelt(node)
                self._depth -= 1
        return {path for node in nodes for path in (self._known.get(node, UNKNOWN) if node else OTHER)}

    def _spelt(self, node: ast.expr) -> set[str]:
        match node:
            case ast.Constant(value=str(text)) if len(text) < _LONGEST_PATH and is_exact(text):
                return {text}
            case ast.Constant():
                return {OTHER}
            case ast.JoinedStr():
                return self._strung(map(self.of, node.values))
            case ast.BinOp(left, ast.Add(), right) if ast.List not in (type(left), type(right)):
                return self._strung([self.of(left), self.of(right)])
            case ast.BinOp(left, ast.Div(), right):
                return self._joined(self.of(left), self.of(right))
            case ast.BinOp(template, ast.Mod(), given):
                return self._filled(self.of(template), self.of(given))
            case ast.Name(id="__file__"):
                return {self._program.files[node]}
            case ast.Attribute(value=path, attr="parent"):
                return _folders_of(self.of(path))
            case ast.Attribute(attr="sep"):
                return {"/"}
            case ast.Name() | ast.Attribute():
                # A library's object may have an attribute of the same name.
                is_own = isinstance(node, ast.Name) or ast.unparse(node.value) == "self" or node.attr.isupper()
                return self._held_by(self._program.variable(node)) | (set() if is_own else {UNKNOWN})
            case ast.Subscript(value=whole):
                return self.of(whole, None)
            case ast.FormattedValue(value=item):
                return self.of(item)
            case ast.IfExp():
                return self.of(node.body, node.orelse)
            case ast.Call():
                return self._result(node)
        # Such as a list, a dict or a comprehension: it stands for its parts.
        return self.of(*(part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr))) or {UNKNOWN}

    def _held_by(self, variable: Variable) -> set[str]:
        if variable not in self._known:
            bindings = self._program.bindings.get(variable, [])
            found = set() if any(bindings) else {UNKNOWN}
            for binding in bindings:  # One by one, since in `path = "art/" + path` a value builds on the earlier ones.
                self._known[variable] = found or {OTHER}
                found = found | self.of(binding)
            self._known[variable] = found
        return self._known[variable]

    def _result(self, call: ast.Call) -> set[str]:
        if callees := self._program.callees(call):
            return {path for callee in callees for path in self._held_by((callee, "return"))}
        name, arguments = self._program.full_name(call.func), call.args
        if isinstance(call.func, ast.Attribute) and name.startswith("."):
            arguments = [call.func.value, *arguments]
        match name, [self.of(each) for each in arguments]:
            case "pathlib.Path" | "os.path.join" | ".joinpath" | "os.getcwd", parts:
                return self._joined(*parts or [{"."}])
            case "pathlib.Path.home", _:
                return {"~"}
            case "os.path.dirname", [paths]:
                return _folders_of(paths)
            case ".with_name", [paths, names]:
                return self._joined(_folders_of(paths), names)
            case ".with_suffix", [paths, suffixes]:
                return self._strung([{posixpath.splitext(path)[0] for path in paths}, suffixes])
            case ".replace", [texts, olds, news] if len(olds) == len(news) == 1:
                return {text.replace(min(olds), min(news)) for text in texts}
            case ".join", [between, _] if isinstance(arguments[1], ast.List | ast.Tuple):
                return self._strung([part for item in arguments[1].elts for part in (between, self.of(item))][1:])
            case ".format", [templates, *_]:
                return self._filled(templates, self.of(*call.args, *(each.value for each in call.keywords)))
            case "glob.glob" | "glob.iglob" | ".glob" | ".rglob", [*folder, globs]:
                folder += [self.of(each.value) for each in call.keywords if each.arg == "root_dir"]
                start = FOLDERS if name == ".rglob" else ""
                return self._listed(call, folder, {start + from_glob(each) for each in globs})
            case ".iterdir" | "os.scandir", folder:
                return self._listed(call, folder[:1], {STAR})
            case "os.listdir", folder:
                return set(map(posixpath.basename, self._listed(call, folder[:1], {STAR})))
            case "os.walk", folder:
                self._listed(call, folder[:1], {FOLDERS + STAR})
                return {UNKNOWN}
        return self.of(*arguments) | (set() if _PASSING.fullmatch(name) else {UNKNOWN})

    def _listed(self, call: ast.Call, folder: list[set[str]], names: set[str]) -> set[str]:
        """What a listing finds, less the names that its loop passes over for how they start or end."""
        listing: ast.AST = call
        while isinstance(loop := self._program.parents[listing], ast.Call):
            listing = loop
        match loop:
            case (
                ast.comprehension(ifs=[test])
                | ast.For(body=[ast.If(test, orelse=[])])
                | ast.For(body=[ast.If(ast.UnaryOp(ast.Not(), test), body=[ast.Continue()]), *_])
            ) if names <= {STAR, FOLDERS + STAR} and not re.search(r"\b(not|or)\b|!=", source := ast.unparse(test)):
                texts = self.of(*(node for node in ast.walk(test) if isinstance(node, ast.Constant | ast.Name)))
                ends = {text for text in texts if re.fullmatch(r"\.\w+", text)}
                starts = {text for text in texts if f".startswith({text!r})" in source}
                names = self._strung([{name[:-1] for name in names}, starts or {""}, {STAR}, ends or {""}])
        self.listings[call] = self._joined(*folder, names)
        return self.listings[call]

    def _filled(self, templates: set[str], given: set[str]) -> set[str]:
        """For `%` and `format`. Any argument may go into any field."""
        found = set()
        for template in templates:
            found |= self._strung([part for text in _FIELD.split(template) for part in (given | {OTHER}, {text})][1:])
        return found

    def _joined(self, *parts: set[str]) -> set[str]:
        return self._strung([each for part in parts for each in ({"/"}, {path or "." for path in part})][1:])

    def _strung(self, pieces: Iterable[set[str]]) -> set[str]:
        """Every way to put one value of each piece after another."""
        pieces = list(pieces)
        for before, piece, after in zip([{""}, *pieces], pieces, [*pieces[1:], {""}], strict=False):
            if any(text.endswith("/") for text in before) or any(text.startswith("/") for text in after):
                self.parts |= piece
        while prod(map(len, pieces)) > _MOST_PATHS:
            pieces[pieces.index(max(pieces, key=len))] = {UNKNOWN}
        return {text if len(text) < _LONGEST_PATH else UNKNOWN for text in map("".join, product(*pieces))}


def _folders_of(paths: set[str]) -> set[str]:
    return {posixpath.normpath(f"{path}/..") if "/" in path or is_exact(path) else path for path in paths}
