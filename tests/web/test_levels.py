"""Levels in Chromium."""

from map_files import gids, layer, tileset, tmx, write_art
from pages import opened_tab, static_host


def test_the_platformer_is_finished_by_keys(browser, platformer):
    with static_host(platformer) as host, opened_tab(browser, f"{host}index.html", size=(320, 180)) as tab:
        tab.page.keyboard.down("ArrowRight")
        for _ in range(24):
            tab.page.keyboard.press("Space")
            tab.play(18, 40)
            if tab.python("banner.visible"):
                break
        assert (tab.message, tab.python("stage.title, banner.visible")) == ("", ["platformer: well done", True])


def test_a_page_carries_a_maps_files_and_reads_zstd(browser, builder, tmp_path):
    write_art(tmp_path)
    (tmp_path / "set.tsx").write_text(tileset())
    (tmp_path / "map.tmx").write_text(tmx('<tileset firstgid="1" source="set.tsx"/>', layer(gids(), "zstd")))
    lines = "import flipcel as fc", "stage = fc.Stage(8, 8)", "level = stage.add_map(fc.load_map('map.tmx'))"
    (tmp_path / "game.py").write_text("\n".join([*lines, "fc.run(stage)"]))
    files = builder.common | builder.page(tmp_path / "game.py").files
    with static_host(files) as host, opened_tab(browser, f"{host}index.html") as tab:
        assert tab.python("(level['ground'].grid + 1).tolist()") == gids().tolist()
