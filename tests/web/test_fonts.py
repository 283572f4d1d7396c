"""Fonts in Chromium, where there is no Pillow."""

import shutil

import numpy as np
import pytest
from font_files import BMFONTS, CJK, DEJAVU, LETTERS, pixel_font, real_fonts, write_bmfont  # noqa: F401
from pages import opened_tab, static_host

import flipcel as fc
from flipcel.hosts.headless import Headless
from flipcel.hosts.script import opened

GAME = """
import json
import flipcel as fc

LATER = 21
cjk = fc.Font("cjk.ttc", size=14)
fonts = [fc.Font("dejavu.ttf", size=size, fallback=cjk) for size in (11, 18)]
stage = fc.Stage(320, 200, background="navy")
with open("lines.json", encoding="utf-8") as file:
    stage.add_text(json.load(file)[0], font=cjk, x=4, y=4)
stage.add_text("AVATAR To Zażółć 日本語のテキスト。", font=fonts[1], width=200, x=4, y=24)
stage.add_text("".join(map(chr, [*range(0x3B1, 0x3C9), *range(0x430, 0x448)])), font=fonts[0], x=4, y=76)
stage.add_text("AЖ", font=fc.Font("font.fnt"), x=4, y=100)
stage.add_text("SAVage", font=fc.Font("squares.ttf"), outline="red", shadow="black", x=40, y=100)
stage.add_panel(fc.Sheet([fc.Font.builtin().render("#")]), 61, 37, border=2, x=270, y=170)
stage.add_line([(10, 150), (90, 190), (200, 160)], "gold", width=3)

def update(dt):
    if stage.keys.pressed("space"):
        stage.add_text("Later screen", font=fc.Font("dejavu.ttf", size=LATER), x=4, y=120)

fc.run(stage, update)
"""


def _ink(alpha):
    rows, columns = np.nonzero(alpha > 100)
    ink = np.zeros((100, 500), bool)
    ink[rows - rows.min(), columns - columns.min()] = True
    return ink


@pytest.mark.usefixtures("real_fonts")
def test_the_page_draws_the_desktops_text_and_can_draw_any_other(builder, browser, tmp_path):
    (tmp_path / "game.py").write_text(GAME, "utf-8")
    (tmp_path / "lines.json").write_text(r'["\u732b\u3068\u72ac"]')
    (tmp_path / "squares.ttf").write_bytes(pixel_font())
    write_bmfont(tmp_path, BMFONTS["binary"])
    shutil.copy(DEJAVU, tmp_path / "dejavu.ttf")
    shutil.copy(CJK, tmp_path / "cjk.ttc")
    with opened(tmp_path / "game.py") as game:
        Headless(game).run(0.05, hold=["space"])
        wanted = game.stage.render()

    with (
        static_host(builder.common | builder.page(tmp_path / "game.py").files) as address,
        opened_tab(browser, address + "index.html", size=(320, 200)) as tab,
    ):
        assert tab.state == "running", tab.message
        tab.page.keyboard.press("Space")
        assert abs(tab.canvas().astype(int) - wanted).max() <= 1

        def both(name, size, text):
            alpha = tab.python(f"fc.Font({name!r}, size={size}).render({text!r})[:, :, 3].tolist()")
            return np.array(alpha), fc.Font(tmp_path / name, size=size).render(text)[:, :, 3]

        for unbaked in ("cjk.ttc", 14, "龍鳳"), ("dejavu.ttf", 33, "Hg"):
            theirs, ours = both(*unbaked)
            assert np.allclose(theirs.shape, ours.shape, atol=2)
            assert theirs.sum() == pytest.approx(ours.sum(), rel=0.25)
        assert np.array_equal(*both("squares.ttf", 36, LETTERS))

        for shaped in "مرحبا بالعالم (12)", "שָׁלוֹם", "Жж\u0301ц":
            theirs, ours = (_ink(each) for each in both("dejavu.ttf", 48, shaped))
            assert (theirs & ours).sum() > 0.55 * (theirs | ours).sum()
