"""A game's modules as one program: what it imports and calls, and what each variable is given.

It errs towards too much. All attributes and module-level variables of one name are one variable, and a call reaches
every function of its name.
"""

import ast
from collections import defaultdict
from collections.abc import Mapping

Variable = tuple[ast.AST | None, str]
"""The function that it belongs to, if any, and its name."""


class Program:
    def __init__(self, modules: Mapping[str, ast.Module]) -> None:
        """`modules` are by their paths from the game's folder."""
        self.files = {node: name for name, tree in modules.items() for node in ast.walk(tree)}
        """Every node, with the path of its module."""
        self.parents = {child: node for node in self.files for child in ast.iter_child_nodes(node)}
        self.libraries: set[str] = set()
        """The full names of all that it imports from elsewhere."""
        self.bindings: dict[Variable, list[ast.expr | None]] = defaultdict(list)
        """What each variable is given, and under "return" what a function gives. None stands for unseen values."""
        self.functions: dict[str, list[ast.FunctionDef]] = defaultdict(list)
        """By the name that calls them, which for `__init__` is the class's."""
        self._own = {name.partition("/")[0].removesuffix(".py") for name in modules}
        self._imported: dict[str, str] = {}
        """For all modules at once, since `from settings import *` hands imports on."""
        self._locals: set[Variable] = set()
        self._shared: set[Variable] = set()
        for node in self.files:
            self._declare(node)
        self._locals -= self._shared
        for node in self.files:
            self._bind(node)

    def variable(self, node: ast.Name | ast.Attribute) -> Variable:
        if isinstance(node, ast.Attribute):
            return None, node.attr
        scope = self._scope(node)
        while scope and (scope, node.id) not in self._locals:
            scope = self._scope(scope)
        return scope, node.id

    def full_name(self, node: ast.expr) -> str:
        """Such as "os.path.join" for what a library has, "open" for a plain name, and ".glob" for a method."""
        if isinstance(node, ast.Name):
            return node.id if self.variable(node)[0] else self._imported.get(node.id, node.id)
        if not isinstance(node, ast.Attribute):
            return ""
        owner = self.full_name(node.value)
        return f"{owner if owner.partition('.')[0] in self.libraries else ''}.{node.attr}"

    def callees(self, call: ast.Call) -> list[ast.FunctionDef]:
        """The game's own functions that a call may reach."""
        return self.functions.get(self.full_name(call.func).removeprefix("."), [])

    def called(self) -> set[str]:
        """The full name of all that it calls."""
        return {self.full_name(node.func) for node in self.files if isinstance(node, ast.Call)}

    def _scope(self, node: ast.AST) -> ast.AST | None:
        above = self.parents.get(node)
        while above and not isinstance(above, ast.FunctionDef | ast.Lambda):
            above = self.parents.get(above)
        return above

    def _declare(self, node: ast.AST) -> None:
        match node:
            case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
                self._locals.add((self._scope(node), name))
            case ast.Global() | ast.Nonlocal():
                self._shared |= {(self._scope(node), name) for name in node.names}
            case ast.FunctionDef(name=name):
                self.functions[getattr(self.parents[node], "name", name) if name == "__init__" else name].append(node)
            case ast.Import():
                for alias in node.names:
                    if (top := alias.name.partition(".")[0]) not in self._own:
                        self.libraries |= {top, alias.name}
                        self._imported[alias.asname or top] = alias.name if alias.asname else top
            case ast.ImportFrom(module=str(module), level=0) if module.partition(".")[0] not in self._own:
                for alias in node.names:
                    self.libraries |= {module.partition(".")[0], module, f"{module}.{alias.name}"}
                    self._imported[alias.asname or alias.name] = f"{module}.{alias.name}"

    def _bind(self, node: ast.AST) -> None:
        match node:
            case ast.Assign(targets=[target, *_], value=value) | ast.AnnAssign(target, value=ast.expr() as value):
                self._assign(target, value)
            case ast.AugAssign():
                self._assign(node.target, node.value, None, ast.BinOp(node.target, node.op, node.value))
            case ast.For(target, items) | ast.comprehension(target, items):
                self._assign(target, items)
                if not isinstance(items, ast.Tuple | ast.List):
                    self._assign(target, None)
            case ast.arguments():
                named = [*node.args[len(node.args) - len(node.defaults) :], *node.kwonlyargs]
                for parameter, default in zip(named, [*node.defaults, *node.kw_defaults], strict=False):
                    self.bindings[self.parents[node], parameter.arg] += [default, None]
            case ast.Return(value=value) | ast.Yield(value=value):
                self.bindings[self._scope(node), "return"].append(value)
            case ast.Call(func=ast.Attribute(value=items, attr="append" | "extend" | "add")) if not self.callees(node):
                self._assign(items, *node.args)
            case ast.Call():
                for callee in self.callees(node):
                    names = [each.arg for each in callee.args.args if each.arg not in ("self", "cls")]
                    keywords = [(each.arg, each.value) for each in node.keywords]
                    for name, argument in [*zip(names, node.args, strict=False), *keywords]:
                        self.bindings[callee, name or ""] += [argument, None]

    def _assign(self, target: ast.expr, *values: ast.expr | None) -> None:
        if isinstance(target, ast.Name | ast.Attribute):
            self.bindings[self.variable(target)] += values
        elif isinstance(target, ast.Subscript):
            self._assign(target.value, *values)
        elif isinstance(target, ast.Tuple):
            for each in target.elts:
                self._assign(each, *values)
