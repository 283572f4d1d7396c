"""A top-down errand: typed dialogue in a panel, a pause menu, and a fade from one room to the next."""

from functools import partial

import numpy as np

import flipcel as fc

WIDTH, HEIGHT = 256, 144
GROUND, SOLID = ".,*:D=mabcd", "#-789456123wX|WBFotEe"  # A letter for each frame of cottage.png.
GARDEN = """
################
#,.*..78889.,..#
#...,.45556..*.#
#.....1wDw3....#
#.*.,..*:*..,..#
#.......:......#
#,..*...:..,.*.#
#.....,.:......#
----------------
"""
COTTAGE = """
XXXXXXXXXXXXXXXX
XXX|W|BBF|W||XXX
XXXE========oXXX
XXXe===ab==ooXXX
XXX====cd====XXX
XXX==t=======XXX
XXXo====m====XXX
XXXXXXXXXXXXXXXX
XXXXXXXXXXXXXXXX
"""
WORRY = [
    "Dzień dobry! Have you seen my duck, Żaneta? She slipped away while I was weeding the flowers.",
    "She is fond of a warm fire. Would you look in the cottage for me?",
]
QUACK = ["Quack! Kwa! Кря! Πα πα!", "She seems to say, in four languages, that she is staying by the fire."]
RELIEF = ["By the fire, is she? Then all is well. Dziękuję, traveller!"]

tiles = fc.load("art/cottage.png", cell=(16, 16))
frame = fc.load("art/panel.png", grid=(1, 1))
body, hair, hat = (
    fc.load(f"art/villager{layer}.png", cell=(16, 24), pivot=(0.5, 1)) for layer in ("", "_hair", "_hat")
)
body.add_directions("walk", fps=8)
body.add_directions("stand", frames=[0])
body.add_box("feet", (3, 18, 10, 6))
duck = fc.load("art/walker.png", grid=(3, 2), pivot=(0.5, 1))
duck.add_clip("idle", [0, 1, 2], fps=4)


def room(plan: str, floor: str, door: str, x: int, y: int) -> fc.Stage:
    """A stage with its tiles, its own hero at x, y and a line of help."""
    stage, letters = fc.Stage(WIDTH, HEIGHT, title="adventure"), np.array([list(row) for row in plan.split()])
    stage.sort_by_y = True
    numbers = np.vectorize((GROUND + SOLID).index)(letters)
    solid = numbers >= len(GROUND)
    stage.add_tiles(tiles, np.where(solid, GROUND.index(floor), numbers), z=-2)
    stage.data.walls = stage.add_tiles(tiles, np.where(solid, numbers, -1), z=-1)
    stage.data.door = np.argwhere(letters == door)[0].tolist()
    stage.data.hero = stage.add(body, "stand", x=x, y=y)
    stage.data.prompt = stage.add_text("▼", align="center", color="#ffc93f", outline="#161226", z=1)
    stage.add_rect(WIDTH, 13, "#161226d0", pivot=(0, 1), y=HEIGHT, z=1)
    stage.add_text("Arrows walk · Space talks · P pauses", align="center", color="#b6c3db", x=128, y=131, z=1)
    stage.add_touch_controls("arrows", "talk", "pause")
    return stage


garden, cottage = room(GARDEN, ".", "D", 136, 112), room(COTTAGE, "=", "m", 136, 92)
garden.add_many(fc.load("art/tree.png", pivot=(0.5, 1)), x=[40, 222], y=[30, 32])
garden.data.friend = garden.add(fc.Sheet.stack([body.rehued("#5cb653", 290, within=50), hair, hat]), x=96, y=92)
garden.data.friend.frame = 0
cottage.data.friend = cottage.add(duck, "idle", x=156, y=52, flip_x=True)
garden.data.lines, cottage.data.lines = WORRY, QUACK
garden.keys.bind("talk", "space", "enter", "pad_a")
garden.keys.bind("pause", "p", "pad_start")


def explore(here: fc.Stage, there: fc.Stage, dt: float) -> None:
    hero, friend = here.data.hero, here.data.friend
    dx, dy = here.keys.vector()
    hero.move(60 * dx * dt, 60 * dy * dt, against=[here.data.walls, friend], box="feet")
    hero.face(dx, dy)
    hero.play("walk" if dx or dy else "stand")

    near = np.hypot(hero.x - friend.x, hero.y - friend.y) < 32
    here.data.prompt.x, here.data.prompt.y, here.data.prompt.visible = friend.x, friend.y - 36, bool(near)
    if near and here.keys.pressed("talk"):
        talk(here, list(here.data.lines))
        if here is cottage:
            garden.data.lines = RELIEF
    elif here.keys.pressed("pause"):
        pause(here)
    elif [(hero.y - 3) // 16, hero.x // 16] == here.data.door and dy == (-1 if here is garden else 1):
        there.data.hero.face(0, dy)
        here.go(there, partial(explore, there, here), fade=0.5)


def talk(under: fc.Stage, lines: list[str]) -> None:
    """A stage of its own, so that the room stands still meanwhile."""
    stage = fc.Stage(WIDTH, HEIGHT)
    stage.add_panel(frame, 248, 42, border=5, pivot=(0, 0), x=4, y=102)
    words = stage.add_text("", width=226, shadow="#161226", x=12, y=109)
    more = stage.add_text("▼", color="#ffc93f", x=238, y=126)
    more.tween(0.3, y=128, yoyo=True, repeat=None)
    stage.add_touch_controls("talk")  # Without the d-pad, which would cover the words.

    def say() -> None:
        words.text, words.shown = lines.pop(0), 0
        stage.data.typing = words.tween(len(words.text) / 40, shown=len(words.text))

    def update(_: float) -> None:
        more.visible = stage.data.typing.finished
        if not (stage.keys.pressed("talk") or stage.pointer.pressed):
            return
        if not stage.data.typing.finished:
            stage.data.typing = words.tween(0.01, shown=len(words.text))
        elif lines:
            say()
        else:
            stage.pop()

    say()
    under.push(stage, update)


def pause(under: fc.Stage) -> None:
    stage = fc.Stage(WIDTH, HEIGHT, background="#161226a0")
    stage.add_panel(frame, 132, 92, border=5, x=128, y=68)
    stage.add_text("Paused", font=fc.Font.builtin(size=24), align="center", color="#ffc93f", x=128, y=26)
    items = [stage.add_text(name, x=104, y=y) for name, y in [("Carry on", 56), ("Full screen", 74)]]
    stage.add_text("↑ ↓ and Space", align="center", color="#7c87ab", x=128, y=95)
    cursor = stage.add_text("▶", color="#ffc93f", x=94, y=items[0].y)
    stage.data.chosen = 0

    def update(_: float) -> None:
        row = int(stage.pointer.y - 53) // 18
        if tapped := stage.pointer.pressed and 0 <= row < len(items):
            stage.data.chosen = row
        stage.data.chosen = (stage.data.chosen + stage.keys.pressed("down") - stage.keys.pressed("up")) % len(items)
        cursor.y = items[stage.data.chosen].y
        choosing = tapped or stage.keys.pressed("talk")
        if choosing and stage.data.chosen == 1:
            stage.fullscreen = not stage.fullscreen
        elif choosing or stage.keys.pressed("pause"):
            stage.pop()

    under.push(stage, update)


fc.run(garden, partial(explore, garden, cottage))
