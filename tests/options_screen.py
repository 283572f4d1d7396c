"""The manual's options screen, for the tests that work it in a window and in a page."""

import re

from support import ROOT

CODE = re.findall(r"(?ms)^```python\n(.*?)^```", (ROOT / "docs" / "menus.md").read_text("utf-8"))[1]


def place(bounds, share=0.5):
    """A place that far along an item's slider."""
    x, y, width, height = bounds
    return x + width - 6 - 64 * (1 - share), y + height / 2
