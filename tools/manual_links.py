"""A MkDocs hook. Some pages link to files outside docs/, so it copies those into the site, under source/."""

import re
from pathlib import Path

from mkdocs.structure.files import File

ROOT = Path(__file__).resolve().parents[1]
OUTSIDE = re.compile(r"\]\(\.\./([^)#]+)")


def on_files(files, config):
    linked = {path for page in files.documentation_pages() for path in OUTSIDE.findall(page.content_string)}
    for path in sorted(linked):
        files.append(File.generated(config, f"source/{path}", abs_src_path=str(ROOT / path)))


def on_page_markdown(markdown, **_):
    return OUTSIDE.sub(r"](source/\1", markdown)
