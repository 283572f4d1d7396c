"""The source stays easy to find one's way in. `make lint` checks the imports."""

from collections import Counter

from support import ROOT

MODULES = [path for path in (ROOT / "src").rglob("*.py") if path.name != "__init__.py" and "examples" not in path.parts]


def test_no_folder_is_crowded():
    assert {
        folder.name: count for folder, count in Counter(path.parent for path in MODULES).items() if count > 16
    } == {}
