import gc
import random
import weakref
from dataclasses import replace

import numpy as np
import pytest
from font_files import BMFONTS, write_bmfont
from support import solid

import flipcel as fc
from flipcel.pixels.trim import opaque_bounds

MARKS = {(255, 0, 0, 255): "r", (0, 0, 255, 255): "b", (0, 255, 0, 255): "g", (255,) * 4: "#", (0,) * 4: "."}
DOT = fc.Font(fc.Sheet([solid(1, 1, (255,) * 4)]), "a", spacing=2)


def drawn(stage):
    picture = stage.render()
    x, y, w, h = opaque_bounds(picture)
    return ["".join(MARKS[tuple(pixel)] for pixel in row) for row in picture[y : y + h, x : x + w].tolist()]


def looks(add):
    add(stage := fc.Stage(120, 90))
    return stage.render()


def pictures_held(stage):
    return len(stage.draw_list().atlas.frames.values)


@pytest.mark.parametrize("align", ["left", "center", "right"])
@pytest.mark.parametrize("pose", [{}, {"scale": 2}, {"flip_x": True}, {"angle": 90}, {"alpha": 0.5, "tint": "red"}])
def test_a_text_draws_and_measures_as_a_sprite_of_its_picture(align, pose):
    first, second = fc.Stage(120, 90), fc.Stage(120, 90)
    text = first.add_text("Żuk\ngoes", align=align, x=60, y=40, **pose)
    sprite = second.add(text.sheet, x=60, y=40, **pose)
    assert np.array_equal(first.render(), second.render())
    assert text.bounds == pytest.approx(sprite.bounds)
    assert np.array_equal(text.sheet[0].pixels, fc.Font.builtin().render("Żuk\ngoes", align))


def test_an_outline_and_a_shadow_keep_their_colours_and_outlast_the_words():
    stage = fc.Stage(20, 20)
    text = stage.add_text("a", font=DOT, color="red", outline="blue", shadow="lime", x=5, y=5)
    assert drawn(stage) == ["bbb.", "brbg", "bbbg", ".ggg"]
    text.text, text.color, text.shadow = "aa", "white", None
    assert drawn(stage) == ["bbbbbb", "b#bb#b", "bbbbbb"]


def test_color_is_the_tint_until_there_is_an_outline():
    stage = fc.Stage(20, 20)
    text = stage.add_text("a", font=DOT, color="red", x=5, y=5)
    assert text.tint == text.color == (255, 0, 0, 255)
    text.outline = "blue"
    assert drawn(stage) == ["bbb", "brb", "bbb"]
    text.outline = None
    assert drawn(stage) == ["r"] and text.tint == (255, 0, 0, 255)


def test_typing_never_moves_a_character():
    stage, words = fc.Stage(120, 90), "e\u0301tait\tune fois, a longer word\r\nend"
    text = stage.add_text(words, width=60, align="center", x=60, shadow="white")
    whole, size, counts = stage.render()[:, :, 3] > 0, text.size, []
    for text.shown in range(len(words) + 1):
        ink = stage.render()[:, :, 3] > 0
        assert not (ink & ~whole).any() and text.size == size
        counts.append(ink.sum())
    assert counts[0] == 0 and counts[-1] == whole.sum() and counts == sorted(counts)
    assert size[0] <= 60 and size[1] > 24


def test_shown_can_be_tweened():
    stage = fc.Stage(20, 20)
    text = stage.add_text("aaaa", font=DOT, shown=0, shadow="blue", shadow_offset=(0, 1))
    text.tween(1, shown=4)
    text.color = "red"
    stage.advance(0.6)
    assert drawn(stage) == ["r..r", "b..b"]


def test_texts_changed_together_look_as_if_each_were_new():
    rng, stage = random.Random(0), fc.Stage(120, 90)
    options = {"align": ["left", "right"], "width": [None, 20], "outline": [None, "blue"], "color": ["red", "white"]}
    options |= {"text": ["", "12", "a b c\nЖ"], "shown": [None, 1], "font": [None, DOT], "x": [-500, 30, 60]}
    specs = [{name: values[0] for name, values in options.items()} | {"y": 20 * row} for row in range(4)]
    texts = [stage.add_text(**spec) for spec in specs]
    for _ in range(60):
        for number in rng.choices(range(4), k=5):
            name = rng.choice(list(options))
            specs[number][name] = rng.choice(options[name])
            setattr(texts[number], name, specs[number][name])
        assert np.array_equal(stage.render(), looks(lambda fresh: [fresh.add_text(**spec) for spec in specs]))


def test_text_is_found_and_hit_between_its_strokes():
    stage = fc.Stage(60, 30)
    text = stage.add_text("I   I", x=10, y=5)
    assert not stage.render()[11, 18].any()
    assert stage.sprite_at(18, 11) is text and stage.sprite_at(18, 25) is None
    dot = stage.add_rect(2, 2, x=50, y=11)
    assert not dot.hits(text)
    text.text = "I" * 12
    assert dot.hits(text) and text.hits(dot) and text.hits(fc.Sprites([dot]))
    text.text = ""
    assert not dot.hits(text)


def test_a_sheet_given_to_a_text_shows_until_it_changes():
    stage = fc.Stage(20, 20)
    text = stage.add_text("a", font=DOT, x=5, y=5)
    text.sheet = text.sheet.outlined("blue")
    assert drawn(stage) == [".b.", "b#b", ".b."]
    text.text = "aa"
    assert drawn(stage) == ["#..#"]


def test_a_removed_text_can_be_read_but_not_changed_and_is_freed_without_drawing():
    stage, font = fc.Stage(20, 20), fc.Font.builtin()
    text = stage.add_text("HH", font=font)
    text.remove()
    assert text.size == (11, 12)
    with pytest.raises(fc.FlipcelError, match="cannot be changed"):
        text.text = "new"
    files = weakref.ref(font.files)
    del text, font
    stage.add_text("next")
    gc.collect()
    assert files() is None


def test_widgets_outlive_the_freeing_of_art():
    stage = fc.Stage(120, 90)

    def add(stage):
        stage.add_text("kept", outline="red", x=5, y=5)
        stage.add_line([(0, 40), (30, 50)])
        stage.add_panel(NINE, 20, 10, border=1, x=60, y=60)

    add(stage)
    for change in (lambda: setattr(stage, "smooth", True), lambda: setattr(stage, "smooth", False)):
        stage.render()
        change()
    assert np.array_equal(stage.render(), looks(add))
    stage.clear()
    stage.add_text("other", y=70).remove()
    add(stage)
    assert np.array_equal(stage.render(), looks(add))


def test_a_stage_lists_the_files_of_its_fonts(tmp_path):
    stage = fc.Stage(20, 20)
    stage.add_text("A", font=fc.Font.builtin(fallback=fc.Font(write_bmfont(tmp_path, BMFONTS["text"]))))
    assert {path.name for sheet in stage.sheets for path in sheet.sources} == {"font.fnt", "page 0.png", "page 1.png"}


NINE = fc.Sheet([np.array([[{v: k for k, v in MARKS.items()}[c] for c in row] for row in ("rgr", "b#b", "rgr")], "u1")])


def test_a_panel_stretches_all_but_its_corners():
    stage = fc.Stage(20, 20)
    panel = stage.add_panel(NINE, 5, 4, border=1, pivot=(0, 0), x=2, y=3)
    assert drawn(stage) == ["rgggr", "b###b", "b###b", "rgggr"] and panel.bounds == (2, 3, 5, 4)
    panel.w, panel.h = 2, 3.2
    assert drawn(stage) == ["rr", "bb", "rr"]
    panel.w = 1
    assert drawn(stage) == ["r", "b", "r"]
    panel.w = -1
    assert drawn(stage) == []


def test_a_panel_takes_each_frames_own_border():
    frames = [replace(NINE[0], border=(1, 1, 1, 1)), replace(NINE[0], border=(2, 0, 1, 3))]
    stage = fc.Stage(20, 20)
    panel = stage.add_panel(fc.Sheet.from_frames(frames), 4, 3, x=10, y=10, frame=0)
    assert drawn(stage) == ["rggr", "b##b", "rggr"] and panel.bounds == (8, 9, 4, 3)
    panel.frame, panel.w = 1, 5
    assert drawn(stage) == ["rgggr", "b###b", "rgggr"]


@pytest.mark.parametrize("pose", [{"scale": 1.37}, {"scale": 3}, {"angle": 30}, {"flip_x": True}])
def test_a_posed_panel_has_no_seams(pose):
    sheet = fc.Sheet([solid(9, 9)])
    alpha = looks(lambda stage: stage.add_panel(sheet, 31, 23, border=3, x=60, y=45, alpha=0.5, **pose))[:, :, 3]
    assert set(alpha.ravel().tolist()) == {0, 128}
    assert (np.diff(alpha > 0, axis=1).sum(axis=1) <= 2).all()


def test_turned_panels_and_lines_have_no_seams_on_a_smooth_stage():
    stage, alone = fc.Stage(120, 90, smooth=True), fc.Stage(120, 90, smooth=True)
    panel = stage.add_panel(fc.Sheet([solid(9, 9)]), 20, 20, border=3, x=60, y=45, angle=20)
    stage.render()
    panel.w = 40
    alone.add_rect(40, 20, "red", x=60, y=45, angle=20)
    assert np.array_equal(stage.render(), alone.render())
    stage.clear()
    stage.add_line([(0, 0), (90, 20)], width=8, x=5, y=10, angle=10)
    assert (stage.render()[28:32, 50, 3] == 255).all()


@pytest.mark.parametrize(
    ("points", "width", "wanted"),
    [
        ([(2, 2), (5, 2)], 1, ["####"]),
        ([(2, 4), (2, 2)], 1, ["#", "#", "#"]),
        ([(2, 2), (2, 2)], 1, ["#"]),
        ([(2, 2), (7, 3)], 1, ["###...", "...###"]),
        ([(2, 4), (4, 2), (6, 4)], 1, ["..#..", ".#.#.", "#...#"]),
        ([(2, 2), (5, 2)], 2, ["####", "####"]),
        ([(3, 2), (3, 3)], 3, ["###", "###"]),
        ([(2, 2)], 1, []),
        ([], 1, []),
    ],
)
def test_lines(points, width, wanted):
    stage = fc.Stage(10, 10)
    stage.add_line(points, width=width)
    assert drawn(stage) == wanted


def test_a_thin_line_has_one_pixel_for_each_step_and_both_its_ends():
    rng, stage = np.random.default_rng(0), fc.Stage(40, 40)
    line, other = stage.add_line([]), stage.add_line([], x=-100)
    for first, last in rng.integers(0, 40, (200, 2, 2)):
        line.points, other.points = [first, last], [last, first, (0, 0)]
        ink = stage.render()[:, :, 3] > 0
        assert ink.sum() == abs(last - first).max() + 1 and ink[*first[::-1]] and ink[*last[::-1]]
        assert line.bounds == (*np.minimum(first, last), *abs(last - first) + 1)


def test_a_translucent_line_is_even_where_it_bends_and_crosses():
    alpha = looks(lambda stage: stage.add_line([(10, 10), (70, 70), (70, 10), (10, 70)], width=6, alpha=0.5))[:, :, 3]
    assert set(alpha.ravel().tolist()) == {0, 128}
    assert (alpha > 0).sum() == pytest.approx(6 * (60 + 2 * 85), rel=0.1)


def test_circles():
    stage = fc.Stage(20, 20)
    circle = stage.add_circle(2.5, "red", x=10, y=10)
    assert drawn(stage) == [".rrr.", "rrrrr", "rrrrr", "rrrrr", ".rrr."]
    circle.radius = 8
    assert circle.bounds == (2, 2, 16, 16)
    circle.radius = 0
    stage.add_circle(2, width=1, x=10, y=10)
    assert drawn(stage) == [".##.", "#..#", "#..#", ".##."]


def test_changing_text_panels_and_lines_makes_no_new_art():
    stage = fc.Stage(120, 90)
    text, line = stage.add_text("0123456789", outline="red"), stage.add_line([(0, 0), (9, 9)])
    panel = stage.add_panel(NINE, 9, 9, border=1)
    held = pictures_held(stage)
    for step in range(50):
        text.text, line.points, panel.w = step * 7, [(0, 0), (step, 30), (60, step)], step
        assert pictures_held(stage) == held


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda stage: stage.add_text("a", width=0), "width must be more than 0"),
        (lambda stage: stage.add_text("a", outline="blak"), "blak"),
        (lambda stage: stage.add_text("a", outline_width=500), "from 1 to 64"),
        (lambda stage: stage.add_text("a", shown="all"), "shown must be a finite number"),
        (lambda stage: stage.add_text("a" * (2 << 20)), "over the limit"),
        (lambda stage: stage.add_panel(NINE, 9, 9), "no nine-slice border"),
        (lambda stage: stage.add_panel(NINE, 9, 9, border=2), "does not fit"),
        (lambda stage: stage.add_panel(NINE, 9, 9, border=(1, 1, 1)), "left, top, right, bottom"),
        (lambda stage: stage.add_panel("panel.png", 9, 9), "needs a Sheet"),
        (lambda stage: stage.add_line([1, 2, 3]), r"list of \(x, y\)"),
        (lambda stage: stage.add_line([(0, 0), (float("nan"), 1)]), r"list of \(x, y\)"),
        (lambda stage: stage.add_line([(0, -60_000), (0, 60_000)] * 99), "fewer points"),
        (lambda stage: stage.add_circle(1e6), "over the limit"),
    ],
)
def test_bad_input_is_named_and_adds_nothing(attempt, message):
    stage = fc.Stage(20, 20)
    with pytest.raises(fc.FlipcelError, match=message):
        attempt(stage)
    assert not len(stage.sprites)


@pytest.mark.parametrize("style", [{"outline": "red"}, {"outline": "red", "outline_width": 3, "shadow": "blue"}])
@pytest.mark.parametrize("fading", ["itself", "its parent"])
def test_an_outlined_text_fades_evenly(style, fading):
    stage = fc.Stage(120, 40)
    parent, text = stage.add_group(), stage.add_text("Well\ndone", x=60, y=6, align="center", color="gold", **style)
    text.attach(parent, offset=(60, 6))
    for text.shown in (None, 3, 0):
        parent.alpha = text.alpha = 1
        opaque = stage.render().astype(int)
        (text if fading == "itself" else parent).alpha = 0.5
        assert abs(stage.render() - opaque * (1, 1, 1, 0.5)).max() <= 2


def test_a_translucent_outline_is_no_darker_between_letters():
    picture = looks(lambda stage: stage.add_text("mill", x=4, y=4, outline=(255, 0, 0, 100), outline_width=2))
    assert set(picture[:, :, 3].ravel().tolist()) == {0, 100, 255}


def test_a_misspelt_attribute_of_a_widget_points_to_data():
    stage = fc.Stage(32, 32)
    for widget in stage.add_text("hi"), stage.add_line([(0, 0), (4, 4)]), stage.add_circle(3):
        with pytest.raises(fc.FlipcelError, match=r"sprite\.data\.health"):
            widget.health = 3


def test_an_outlined_text_costs_a_pass_only_while_it_fades():
    stage = fc.Stage(40, 20)
    text, passes = stage.add_text("Hi", outline="black"), []
    for alpha in 1, 0.5, 0:
        text.alpha = alpha
        passes.append(len(stage.draw_list().passes))
    assert passes == [0, 1, 0]
