"""A game's modules as one program: what each variable is given, and what each call calls.

It errs towards too much. All attributes and module-level variables of one name are one variable, and a call reaches
every function of its name.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator, Mapping

Function = ast.FunctionDef | ast.AsyncFunctionDef
Comprehension = ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp
Variable = tuple[ast.AST | None, str]
"""The function or comprehension that it belongs to, if any, and its name."""

_ADDERS = ("append", "add", "extend", "insert", "setdefault", "update")


class Program:
    def __init__(self, modules: Mapping[str, ast.Module]) -> None:
        """`modules` are by their paths from the game's folder."""
        self.parents: dict[ast.AST, ast.AST] = {}
        self.files: dict[ast.AST, str] = {}
        """Every node that can run, with the path of its module."""
        for name, tree in modules.items():
            self.files |= dict.fromkeys(self._walk(tree), name)
        self._own = {name.partition("/")[0].removesuffix(".py") for name in modules}
        self._imported: dict[tuple[str, str], str] = {}
        self.libraries: set[str] = set()
        """The full names of all that it imports from elsewhere."""
        self._locals: dict[ast.AST | None, set[str]] = defaultdict(set)
        self._definitions: dict[str, list[Function | ast.ClassDef]] = defaultdict(list)
        self.bindings: dict[Variable, list[ast.expr | None]] = defaultdict(list)
        """What each variable is given. None stands for values that cannot be seen."""
        self.returns: dict[ast.AST | None, list[ast.expr]] = defaultdict(list)
        for node in self.files:
            self._declare(node)
        for node in self.files:
            self._bind(node)

    def variable(self, node: ast.Name | ast.Attribute) -> Variable:
        if isinstance(node, ast.Attribute):
            return None, node.attr
        scope = self._scope(node)
        while scope and node.id not in self._locals[scope]:
            scope = self._scope(scope)
        return scope, node.id

    def full_name(self, node: ast.expr) -> str:
        """Such as "os.path.join" for what a library has, "open" for a plain name, and ".glob" for a method."""
        if isinstance(node, ast.Name):
            return self._imported.get((self.files[node], node.id), node.id)
        if not isinstance(node, ast.Attribute):
            return ""
        root = node.value
        while isinstance(root, ast.Attribute):
            root = root.value
        is_library = isinstance(root, ast.Name) and (self.files[root], root.id) in self._imported
        return f"{self.full_name(node.value) if is_library else ''}.{node.attr}"

    def callees(self, call: ast.Call) -> list[Function | ast.ClassDef]:
        """The game's own functions and classes that a call may reach."""
        return self._definitions.get(self.full_name(call.func).removeprefix("."), [])

    def called(self) -> set[str]:
        """The full name of all that it calls."""
        return {self.full_name(node.func) for node in self.files if isinstance(node, ast.Call)}

    def defines(self, name: str) -> bool:
        return name in self._definitions

    def _walk(self, tree: ast.AST) -> Iterator[ast.AST]:
        waiting = [tree]
        while waiting:
            yield (node := waiting.pop())
            for child in reversed(list(ast.iter_child_nodes(node))):
                if not (isinstance(child, ast.Expr) and isinstance(child.value, ast.Constant)):  # A docstring.
                    self.parents[child] = node
                    waiting.append(child)

    def _scope(self, node: ast.AST) -> ast.AST | None:
        above = self.parents.get(node)
        while above and not isinstance(above, Function | ast.Lambda | Comprehension):
            above = self.parents.get(above)
        return above

    def _declare(self, node: ast.AST) -> None:
        match node:
            case ast.Name(ctx=ast.Store()) if not self._is_shared(node):
                self._locals[self._scope(node)].add(node.id)
            case ast.arg():
                self._locals[self._scope(node)].add(node.arg)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                self._definitions[node.name].append(node)
            case ast.Import():
                for alias in node.names:
                    top = alias.name.partition(".")[0]
                    if top not in self._own:
                        self.libraries |= {top, alias.name}
                        self._imported[self.files[node], alias.asname or top] = alias.name if alias.asname else top
            case ast.ImportFrom(module=str(module), level=0) if module.partition(".")[0] not in self._own:
                for alias in node.names:
                    self.libraries |= {module.partition(".")[0], module, f"{module}.{alias.name}"}
                    self._imported[self.files[node], alias.asname or alias.name] = f"{module}.{alias.name}"

    def _is_shared(self, node: ast.Name) -> bool:
        scope = self._scope(node)
        body = scope.body if isinstance(scope, Function) else []
        return any(isinstance(line, ast.Global | ast.Nonlocal) and node.id in line.names for line in body)

    def _bind(self, node: ast.AST) -> None:
        match node:
            case ast.Assign():
                for target in node.targets:
                    self._assign(target, node.value)
            case ast.AnnAssign(value=ast.expr() as value) | ast.NamedExpr(value=value):
                self._assign(node.target, value)
            case ast.AugAssign():
                self._assign(node.target, node.value, None, ast.BinOp(node.target, node.op, node.value))
            case ast.For(iter=ast.Tuple() | ast.List()) | ast.comprehension(iter=ast.Tuple() | ast.List()):
                self._assign(node.target, node.iter)
            case ast.For() | ast.comprehension():
                self._assign(node.target, node.iter, None)
            case ast.ImportFrom() if node.level or (node.module or "").partition(".")[0] in self._own:
                for alias in node.names:
                    if alias.asname:
                        self.bindings[None, alias.asname].append(ast.Attribute(ast.Constant(0), alias.name))
            case ast.arguments():
                self._bind_defaults(node)
            case ast.Return(value=ast.expr() as value) | ast.Yield(value=ast.expr() as value):
                self.returns[self._scope(node)].append(value)
            case ast.Call():
                if isinstance(node.func, ast.Attribute) and node.func.attr in _ADDERS:
                    self._assign(node.func.value, *node.args)
                for callee in self.callees(node):
                    self._pass_arguments(node, callee)

    def _assign(self, target: ast.expr, *values: ast.expr | None) -> None:
        match target, values:
            case ast.Name() | ast.Attribute() as name, _:
                self.bindings[self.variable(name)] += values
            case ast.Tuple(elts=targets), [ast.Tuple(elts=items)] if len(targets) == len(items) and all(
                isinstance(item, ast.Constant | ast.JoinedStr | ast.BinOp | ast.Call) for item in items
            ):
                for each, item in zip(targets, items, strict=True):
                    self._assign(each, item)
            case ast.Tuple(elts=targets) | ast.List(elts=targets), _:
                for each in targets:
                    self._assign(each, *values)
            case ast.Subscript(value=whole) | ast.Starred(value=whole), _:
                self._assign(whole, *values)

    def _bind_defaults(self, node: ast.arguments) -> None:
        scope, ordered = self.parents[node], [*node.posonlyargs, *node.args]
        defaults = [*[None] * (len(ordered) - len(node.defaults)), *node.defaults, *node.kw_defaults]
        for parameter, default in zip([*ordered, *node.kwonlyargs], defaults, strict=True):
            self.bindings[scope, parameter.arg] += [default, None]

    def _pass_arguments(self, call: ast.Call, callee: Function | ast.ClassDef) -> None:
        scope: ast.AST | None = callee
        if isinstance(callee, ast.ClassDef):
            for member in callee.body:
                if isinstance(member, Function) and member.name == "__init__":
                    return self._pass_arguments(call, member)
            fields = [line.target for line in callee.body if isinstance(line, ast.AnnAssign)]
            scope, names = None, [ast.unparse(field) for field in fields]
        else:
            ordered = [*callee.args.posonlyargs, *callee.args.args]
            names = [each.arg for each in ordered if each.arg not in ("self", "cls")]
        for name, value in [*zip(names, call.args, strict=False), *((each.arg, each.value) for each in call.keywords)]:
            self.bindings[scope, name or ""].append(value)
        return None
