"""Every Python block in the manual runs, page by page, beside a copy of the examples' art."""

import re
import runpy
import shutil
from pathlib import Path

import pytest
from support import ROOT

import flipcel as fc
from flipcel.hosts.headless import Headless
from flipcel.hosts.loop import hosted_by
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


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub and MkDocs make them from the headings."""
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in re.findall(r"(?m)^#+ (.*)", prose(page))}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{target.name} has no #{anchor}"


def test_the_site_lists_every_page():
    listed = re.findall(r"[\w-]+\.md", (ROOT / "mkdocs.yml").read_text(encoding="utf-8"))
    assert sorted(listed) == [page.name for page in PAGES[1:]]


def test_the_reference_is_current():
    page = runpy.run_path(str(ROOT / "tools" / "reference.py"))["page"]()
    assert (ROOT / "docs" / "reference.md").read_text(encoding="utf-8") == page, "run make reference"


def test_the_reference_has_every_public_name():
    entries = re.findall(r"(?m)^### (.*)", prose(ROOT / "docs" / "reference.md"))
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    documented = {
        "".join(each) for each in re.findall(r"flipcel\.(?:hosts|saves)[a-z.]*(?: import (\w+)|\.([A-Z]\w+))", text)
    }
    assert {entry.rpartition(".")[2] for entry in entries} == {*fc.__all__, *documented}
