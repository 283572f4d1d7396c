from desktop import launched
from support import ROOT

COIN_RIM = (255, 244, 171)


def test_the_fighter_walks_over_and_collects_the_coins_on_its_right(display):
    def coins():
        gold = (program.picture()[200:260] == COIN_RIM).all(axis=2)
        return gold[:, :220].any(), gold[:, 420:600].any()

    with launched(display, ROOT / "docs/guests/pygame_player.py") as program:
        program.until(lambda: coins() == (True, True))
        program.focus()
        program.xdotool("keydown", "Right")
        try:
            program.until(lambda: coins() == (True, False))
        finally:
            program.xdotool("keyup", "Right")
