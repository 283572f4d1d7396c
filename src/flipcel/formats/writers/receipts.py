"""Receipts, by which a writer knows the pages that it wrote before from art that has the same name.

The file that the user names, an atlas or a style sheet, holds one line with a hash of each other file of the output.
"""

import hashlib
import html
import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from flipcel.errors import FlipcelError
from flipcel.files import read_bytes

_RECEIPT = re.compile(r"flipcel wrote((?: [0-9a-f]{16})+)")
_PLACES = {
    ".json": (b'"app": "flipcel"', b',\n  "receipt": "%b"'),
    ".xml": (b"</TextureAtlas>", b"\n<!-- %b -->"),
    ".tres": (b"format=3]", b"\n; %b"),
    ".css": (b"*/", b"\n/* %b */"),
}
"""By suffix, the text that a receipt follows, and its form."""


def fingerprint(data: bytes) -> str:
    """A file's hash as a receipt lists it. Line ends do not count, since version control may change them."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:16]


def signed(text: bytes, suffix: str, fingerprints: Iterable[str]) -> bytes:
    """An atlas or a style sheet with the receipt for these files, in a place that other programs pass over."""
    anchor, line = _PLACES[suffix.lower()]
    return text.replace(anchor, anchor + line % " ".join(["flipcel wrote", *fingerprints]).encode(), 1)


def vouched_by(named: Path) -> Callable[[Path], bool]:
    """A test of whether a file is an unchanged part of the output that is at `named` now."""
    text = ""
    with suppress(FlipcelError):
        text = read_bytes(named).decode(errors="replace")
    if not (receipts := _RECEIPT.findall(text)):
        return lambda path: path.is_file() and _lists(text, named, path)
    fingerprints = set(" ".join(receipts).split())
    return lambda path: path.is_file() and fingerprint(read_bytes(path)) in fingerprints


def _lists(text: str, named: Path, page: Path) -> bool:
    """Whether an output of the first release, which wrote no receipts, names this page."""
    match named.suffix.lower():
        case ".json":
            # A page past the first is named by its own atlas, which the first one lists.
            pack = page.with_suffix(named.suffix).name
            names = [f'"image": {json.dumps(page.name)}', *[json.dumps(pack)] * (pack != named.name)]
            return '"app": "flipcel"' in text and any(name in text for name in names)
        case ".xml":
            return f'?>\n<TextureAtlas imagePath="{_in_xml(page.name)}">' in text.replace("\r", "")
        case ".tres":
            return f'type="Texture2D" path={json.dumps(page.name, ensure_ascii=False)} id=' in text
    return text.startswith("/* <div class=") and f'url("{quote(page.name, errors="surrogateescape")}")' in text


def _in_xml(name: str) -> str:
    return html.escape(name, quote=False).replace('"', "&quot;")
