"""`storage` in a real page."""

import pytest
from pages import Tab, opened_tab, static_host
from support import until

GAME = """
import flipcel as fc
from flipcel.saves import storage

save = storage("game")
save.setdefault("runs", []).append(len(save["runs"]))
mine = save["mine"] = []
fc.run(fc.Stage(8, 8), lambda dt: mine or mine.append("kept"))
"""
FILL = """for (let number = 0, size = 1 << 20; size; number++) {
  try { localStorage['other' + number] = 'x'.repeat(size); } catch { size >>= 1; }
}"""


@pytest.fixture(scope="module")
def address(builder, tmp_path_factory):
    script = tmp_path_factory.mktemp("saves") / "game.py"
    script.write_text(GAME)
    with static_host(builder.common | builder.page(script).files) as host:
        yield host + "index.html"


def test_a_save_outlives_the_page_is_shared_with_another_tab_and_survives_faults(browser, address):
    def stored():
        return tab.page.evaluate("JSON.parse(localStorage['flipcel-save:game']).values")

    with opened_tab(browser, address) as tab:
        tab.step(2)
        other = Tab(tab.page.context.new_page())
        other.load(address)
        until(lambda: stored() == {"runs": [0, 1], "mine": ["kept"]})  # One tab hears of another's writes one by one.

        for each, score in (tab, 2200), (other, 0):
            each.python(f"save['best'] = max(save.get('best', 0), {score})")
            other.wait("localStorage['flipcel-save:game'].includes('2200')")
        other.python("save['runs'].append('closed')")
        other.page.goto("about:blank")
        tab.wait("localStorage['flipcel-save:game'].includes('closed')")
        tab.step()
        assert stored() == tab.python("dict(save)") == {"runs": [0, 1, "closed"], "mine": ["kept"], "best": 2200}

        tab.page.evaluate(FILL)
        tab.python("save['name'] = 'x' * 99")
        tab.step()
        assert (tab.state, "name" in stored()) == ("running", False)
        tab.page.evaluate("localStorage.removeItem('other0'), dispatchEvent(new Event('pagehide'))")
        assert stored()["name"] == "x" * 99

        tab.page.evaluate("localStorage['flipcel-save:other'] = '{cut'")
        assert tab.python("len(storage('other'))") == 0
        assert tab.page.evaluate("localStorage['flipcel-damaged-1:other']") == "{cut"

        tab.page.evaluate("void Object.defineProperty(window, 'localStorage', { get() { throw new Error('denied') } })")
        assert tab.python("storage('blocked')['a'] = 1; storage('blocked')['a']") == 1
