"""Each whole program among the manual's recipes runs by itself, and does what its page says."""

import re
import shutil
from contextlib import ExitStack
from types import SimpleNamespace

import numpy as np
import pytest
from support import ROOT

from flipcel.examples import scripts
from flipcel.hosts.headless import Headless
from flipcel.hosts.script import opened


@pytest.fixture
def pasted(tmp_path):
    """Gives the names in the first block under a page's heading, and a `host` that plays it."""

    def paste(page, heading):
        text = (ROOT / "docs" / f"{page}.md").read_text("utf-8")
        code = re.search(rf"(?ms)^#+ {heading}.*?^```python\n(.*?)^```", text)[1]
        (tmp_path / "recipe.py").write_text(code, "utf-8")
        game = stack.enter_context(opened(tmp_path / "recipe.py"))
        return SimpleNamespace(**vars(__import__("__main__")), host=Headless(game))

    shutil.copytree(scripts()["coin"].parent / "art", tmp_path / "art")
    with ExitStack() as stack:
        yield paste


@pytest.mark.parametrize(("wait", "clip", "least", "most"), [(0, "slash", 1, 6), (0.25, "thrust", 25, 40)])
def test_a_second_attack_counts_only_near_the_cancel_window(pasted, wait, clip, least, most):
    recipe = pasted("recipes", "An attack")
    host, foe = recipe.host, recipe.stage.find("foe")[0]
    start = foe.x
    host.tap("x")
    host.run(wait + 0.02)
    host.tap("x")
    host.run(0.1)
    assert recipe.hero.clip == clip
    host.run(1.5)
    assert least < foe.x - start < most
    recipe.hero.x = foe.x
    host.tap("x")
    host.step(2)
    assert recipe.hero.clip == "hurt"


def test_foes_find_their_way_round_walls_and_do_not_stack(pasted):
    recipe = pasted("recipes", "Foes that chase")
    recipe.host.run(7)
    places = recipe.foes.x + 1j * recipe.foes.y
    assert recipe.hero.hits(recipe.foes) and (recipe.foes.x > 80).all()
    assert abs(places[:, None] - places)[np.triu_indices(5, 1)].min() > 3


def test_after_images_trail_a_dash_and_go(pasted):
    recipe = pasted("recipes", "After-images")
    recipe.host.tap("space")
    recipe.host.run(0.25)
    assert (recipe.stage.sprites.x < recipe.hero.x).sum() == 6
    recipe.host.run(0.5)
    assert len(recipe.stage.sprites) == 1


def test_a_shadow_lies_under_the_feet(pasted):
    recipe = pasted("recipes", "A shadow")
    recipe.host.run(0.5, hold="left")
    picture, x, y = recipe.host.render()[:, :, 1], round(recipe.hero.x), round(recipe.hero.y)
    assert picture[y + 6, x] == pytest.approx(0.7 * picture[0, 0], abs=2)


def test_a_torch_lights_what_is_near(pasted):
    recipe = pasted("lights", "A torch")
    lit = recipe.host.render()[:, :, :3]
    recipe.torch.visible = False
    columns = np.flatnonzero((lit != recipe.host.render()[:, :, :3]).any(axis=(0, 2)))
    assert lit.max() > 200 and 60 < columns.max() - recipe.hero.x <= 90


def test_two_players_move_apart(pasted):
    recipe = pasted("input", "Two players")
    recipe.host.plug(0)
    recipe.host.pad_button("pad_right", True, pad=1)
    recipe.host.run(0.5, hold="a")
    assert [round(each.x) for each in recipe.players.values()] == [55, 265]
