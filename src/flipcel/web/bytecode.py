"""Compiling an archive's modules. Only Python 3.14 can do it, so this file also runs by itself inside Pyodide."""

import ast
import io
import marshal
import re
import zipfile
from importlib.util import MAGIC_NUMBER

# Bytecode gzips to more than its source does, so only what every page imports is worth it. NumPy goes
# whole: its modules edit each other's docstrings, so they must all have them or all lack them.
_AT_START = re.compile(
    r"""( flipcel/(?!formats/(writers|godot)/) | numpy/ | _?pyodide/ | asyncio/ | collections/ | compression/
        | concurrent/(__init__|futures/(__init__|_base))\. | ctypes/_ | encodings/(__init__|aliases|utf_8|cp437)\.
        | importlib/(?!resources/) | json/ | pathlib/ | re/ | string/ | sysconfig/ | zipfile/
        | ( __future__ | _colorize | _compat_pickle | _opcode_metadata | _py_warnings | _weakrefset | annotationlib
          | ast | base64 | bisect | bz2 | codeop | colorsys | contextlib | contextvars | copy | copyreg | dataclasses
          | datetime | dis | enum | fnmatch | functools | glob | hashlib | heapq | hmac | inspect | keyword
          | linecache | locale | logging/__init__ | lzma | numbers | opcode | operator | pickle | platform | random
          | reprlib | secrets | selectors | shutil | signal | socket | ssl | struct | subprocess | tarfile | tempfile
          | textwrap | threading | token | tokenize | traceback | types | typing | urllib/parse | warnings | weakref
          )\. )""",
    re.VERBOSE,
)


def compiled(archive: bytes) -> bytes:
    """The same zip archive, with bytecode in place of the sources that a page needs at its start. All are trimmed."""
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(archive)) as sources, zipfile.ZipFile(result, "w") as output:
        for name in sources.namelist():
            data = sources.read(name)
            if name.endswith(".py") and _AT_START.match(name):
                code = compile(_trimmed(data), name, "exec", dont_inherit=True, optimize=2)
                name, data = f"{name}c", MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
            elif name.endswith(".py"):
                data = ast.unparse(_trimmed(data)).encode()
            output.writestr(zipfile.ZipInfo(name), data)
    return result.getvalue()


def _trimmed(source: bytes) -> ast.Module:
    """Less what running does not need: docstrings, functions' annotations, and columns, which compress badly."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if "lineno" in (fields := vars(node)):
            fields.update(end_lineno=fields["lineno"], col_offset=-1, end_col_offset=-1)
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = ""
        elif isinstance(node, ast.FunctionDef) and "register" not in "".join(map(ast.unparse, node.decorator_list)):
            node.returns = None  # Only singledispatch's `register` reads them.
            for parameter in *node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs:
                if not (node.decorator_list and getattr(parameter.annotation, "id", "") == "int"):
                    parameter.annotation = None  # But `fc.effect` reads an `int`.
    return tree
