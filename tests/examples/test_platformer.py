"""The platformer, played to its flag by keys."""

from flipcel.examples import scripts
from flipcel.hosts.headless import Headless
from flipcel.hosts.script import opened

WON = "platformer: well done"


def test_it_is_finished_by_keys():
    with opened(scripts()["platformer"]) as game:
        host, names = Headless(game, fps=30), game.update.__globals__
        host.run(8, hold="right")
        assert game.stage.title != WON and names["score"].text != f"0/{len(names['gems'])}"
        for _ in range(20):
            if game.stage.title != WON:
                host.run(0.1, hold=["right", "space"])
                host.run(0.6, hold="right")
        found = names["score"].text.partition("/")[0]
        assert ("A new best" in names["banner"].text, names["best"].text) == (True, f"best {found}")
        host.tap("space")  # A late jump.
        host.run(2)
        host.tap("down")  # A thumb that drifts.
        assert game.stage.title == WON and names["banner"].visible
        host.click(160, 100)
        assert (names["hero"].x, names["score"].text, names["best"].text) == (56, "0/14", f"best {found}")
        assert names["gems"].visible.all() and not names["banner"].visible


def test_the_lift_leads_to_the_high_plank_and_down_drops_through_it():
    with opened(scripts()["platformer"]) as game:
        host, hero, lift = Headless(game), *(game.update.__globals__[name] for name in ("hero", "lift"))
        hero.x, hero.y = lift.x + 8, lift.y - 8
        host.run(2)
        assert hero.y == lift.y - 6 < 72
        host.run(0.9, hold=["right", "space"])
        host.run(0.2)
        assert (hero.y, hero.clip) == (48, "idle")
        host.run(0.1, hold="down")
        host.run(1)
        assert hero.y == 144
