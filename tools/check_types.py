"""Have mypy and pyright check game code: the sample in tests/types, the examples and the manual's Python blocks.

Each page's blocks become one file under build/blocks, at the lines that they have in the page. pyproject.toml has the
settings of both checkers.
"""

import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).parents[1]
MANUAL = ROOT / "build" / "blocks" / "manual"


def write_manual():
    shutil.rmtree(MANUAL, ignore_errors=True)
    MANUAL.mkdir(parents=True)
    (MANUAL / "__init__.py").touch()
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        text, code = page.read_text(encoding="utf-8"), ""
        for block in re.finditer(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
            code += "\n" * (text.count("\n", 0, block.start(1)) - code.count("\n")) + block[1]
        if code:
            (MANUAL / f"{page.stem.replace('-', '_')}.py").write_text(code, encoding="utf-8")


def main():
    write_manual()
    # The package's own command would ask the network for a newer version, and for Node.js.
    pyright = Path(find_spec("pyright").origin).with_name("dist") / "index.js"
    commands = [
        [sys.executable, "-m", "mypy", "src", "tests/types", MANUAL],
        ["node", pyright, "--pythonpath", sys.executable],
    ]
    checks = [subprocess.Popen(command, cwd=ROOT) for command in commands]
    return max(check.wait() for check in checks)


if __name__ == "__main__":
    sys.exit(main())
