"""Every Python block in the manual runs, page by page, beside a copy of the examples' art."""

import re
import shutil
from pathlib import Path

import pytest
from support import ROOT

import flipcel as fc
from flipcel.hosts.headless import Headless
from flipcel.hosts.launch import hosted_by
from flipcel.saves import Sandbox

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    """Each is padded with the lines before it, so that a traceback names the page's own line."""
    text = page.read_text(encoding="utf-8")
    found = re.finditer(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    return ["\n" * text.count("\n", 0, block.start(1)) + block[1] for block in found]


def play_briefly(game):
    Headless(game).step(5)
    game.stage.render()


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_code_runs(page, tmp_path, monkeypatch):
    shutil.copytree(Path(fc.__file__).parent / "examples" / "art", tmp_path / "art")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    namespace = {"__name__": "__main__"}
    with hosted_by(play_briefly), Sandbox():
        for block in blocks(page):
            exec(compile(block, str(page), "exec"), namespace)


def test_the_readme_links_every_page():
    linked = set(re.findall(r"\((docs/[^)#]+)", PAGES[0].read_text(encoding="utf-8")))
    assert {f"docs/{page.name}" for page in PAGES[1:] if page.name != "index.md"} <= linked


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
