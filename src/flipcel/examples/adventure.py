"""A top-down errand: typed dialogue in a panel, menus, and a fade from one room to the next."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import flipcel as fc

WIDTH, HEIGHT, INK, GOLD = 256, 144, "#161226", "#ffc93f"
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
body.add_directions("idle", frames=[0])
body.add_box("feet", (3, 18, 10, 6))
gardener = fc.Sheet.stack([body.rehued("#5cb653", 290, within=50), hair, hat])
duck = fc.load("art/walker.png", grid=(3, 2), pivot=(0.5, 1))
duck.add_clip("idle", [0, 1, 2], fps=4)


def room(plan: str, floor: str, door: str, y: int, friend: fc.Sheet, at: tuple[int, int]) -> fc.Stage:
    """A stage with its tiles, its own hero, someone to talk to and a line of help."""
    stage, letters = fc.Stage(WIDTH, HEIGHT, title="adventure"), np.array([list(row) for row in plan.split()])
    stage.sort_by_y = True
    numbers = np.vectorize((GROUND + SOLID).index)(letters)
    solid = numbers >= len(GROUND)
    stage.add_tiles(tiles, np.where(solid, GROUND.index(floor), numbers), z=-2)
    walls = stage.add_tiles(tiles, np.where(solid, numbers, -1), z=-1)
    stage.data.door = np.argwhere(letters == door)[0].tolist()
    stage.data.friend = stage.add(friend, "idle", x=at[0], y=at[1])
    stage.data.hero = stage.add(body, "idle", x=136, y=y)
    stage.data.hero.collide([walls, stage.data.friend], box="feet")
    stage.data.hero.auto_play()
    stage.data.prompt = stage.add_text("▼", align="center", color=GOLD, outline=INK, x=at[0], y=at[1] - 36, z=1)
    stage.add_rect(WIDTH, 13, INK + "d0", pivot=(0, 1), y=HEIGHT, z=1)
    stage.add_text("Arrows walk · Space talks · P pauses", align="center", color="#b6c3db", x=128, y=131, z=2)
    stage.add_touch_controls("arrows", "talk", "pause")
    return stage


def new_game() -> tuple[fc.Stage, partial[None]]:
    """The first room, and its update."""
    garden, cottage = room(GARDEN, ".", "D", 112, gardener, (96, 92)), room(COTTAGE, "=", "m", 92, duck, (156, 52))
    garden.add_many(fc.load("art/tree.png", pivot=(0.5, 1)), x=[40, 222], y=[30, 32])
    cottage.data.friend.flip_x = True
    garden.data.lines, garden.data.way_out = WORRY, -1
    cottage.data.lines, cottage.data.way_out = QUACK, 1
    return garden, partial(explore, garden, cottage)


def explore(here: fc.Stage, there: fc.Stage, _: float) -> None:
    hero, friend = here.data.hero, here.data.friend
    dx, dy = here.keys.vector()
    hero.vx, hero.vy = 60 * dx, 60 * dy
    near = here.data.prompt.visible = bool(np.hypot(hero.x - friend.x, hero.y - friend.y) < 32)
    if near and here.keys.pressed("talk"):
        screen = fc.Stage(WIDTH, HEIGHT)  # A stage of its own, so that the room stands still meanwhile.
        screen.start(talk(screen, here))
        if here.data.lines is QUACK:
            there.data.lines = RELIEF
    elif here.keys.pressed("pause"):
        pause(here)
    elif [(hero.y - 3) // 16, hero.x // 16] == here.data.door and dy == here.data.way_out:
        there.data.hero.face(0, dy)
        here.go(there, partial(explore, there, here), fade=0.5)


def talk(screen: fc.Stage, under: fc.Stage) -> Iterator[None]:
    screen.add_panel(frame, 248, 42, border=5, pivot=(0, 0), x=4, y=102)
    words = screen.add_text("", width=226, shadow=INK, x=12, y=109)
    more = screen.add_text("▼", color=GOLD, x=238, y=126)
    more.tween(0.3, y=128, yoyo=True, repeat=None)
    screen.add_touch_controls("talk")  # Without the d-pad, which would cover the words.
    under.push(screen)
    for line in under.data.lines:
        words.text, words.shown = line, 0
        typing = words.tween(len(line) / 40, shown=len(line))
        while True:
            more.visible = typing.finished
            yield
            if screen.keys.pressed("talk") or screen.pointer.pressed:
                if typing.finished:
                    break
                typing = words.tween(0.01, shown=len(line))
    if under.data.lines is RELIEF:
        the_end, menu = menu_screen("The end")
        menu.add_button("Play again", lambda: under.go(*new_game(), fade=1))
        screen.go(the_end)
    else:
        screen.pop()


def menu_screen(heading: str) -> tuple[fc.Stage, fc.Menu]:
    screen = fc.Stage(WIDTH, HEIGHT, background=INK + "a0")
    screen.add_text(heading, font=fc.Font.builtin(size=24), align="center", color=GOLD, shadow=INK, x=128, y=26)
    return screen, screen.add_menu(panel=frame, y=86)


def pause(under: fc.Stage) -> None:
    screen, menu = menu_screen("Paused")
    menu.add_button("Carry on", screen.pop)
    menu.add_choice("Full screen", [False, True], partial(setattr, screen, "fullscreen"), value=under.fullscreen)
    under.push(screen, lambda _: screen.pop() if screen.keys.pressed("pause") else None)


first, update = new_game()
first.keys.bind("talk", "space", "enter", "pad_a")
first.keys.bind("pause", "p", "pad_start")
fc.run(first, update)
