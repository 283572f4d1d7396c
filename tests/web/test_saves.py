"""`storage` in a real page."""

import pytest
from pages import opened_tab, static_host

GAME = """
import flipcel as fc
from flipcel.saves import storage

save = storage("game")
save.setdefault("runs", []).append(len(save["runs"]))
mine = save["mine"] = []
fc.run(fc.Stage(8, 8), lambda dt: mine or mine.append("kept"))
"""


@pytest.fixture(scope="module")
def address(builder, tmp_path_factory):
    script = tmp_path_factory.mktemp("saves") / "game.py"
    script.write_text(GAME)
    with static_host(builder.common | builder.page(script).files) as host:
        yield host + "index.html"


def test_a_save_outlives_the_page_and_faults_are_told(browser, address):
    with opened_tab(browser, address) as tab:
        tab.load(address)
        tab.step(2)
        stored = tab.page.evaluate("JSON.parse(localStorage['flipcel-save:game'])")
        assert stored == {"flipcel_save": 1, "name": "game", "values": {"runs": [0, 1], "mine": ["kept"]}}

        tab.page.evaluate("localStorage['flipcel-save:other'] = '{cut'")
        assert tab.python("len(storage('other'))") == 0
        assert tab.page.evaluate("localStorage['flipcel-damaged-1:other']") == "{cut"

        with pytest.raises(Exception, match=r"FlipcelError: .*cannot store it"):
            tab.python("save['huge'] = 'x' * 9_000_000")

        tab.page.evaluate("void Object.defineProperty(window, 'localStorage', { get() { throw new Error('denied') } })")
        assert tab.python("storage('blocked')['a'] = 1; storage('blocked')['a']") == 1
