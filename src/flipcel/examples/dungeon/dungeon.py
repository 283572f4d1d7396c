"""Emberkeep: a torchlit dungeon for one or two. Light four braziers, and slay the Hollow King."""

from functools import partial

import flipcel as fc
from assets import GOLD, HEIGHT, HEROES, INK, LOGO, PANEL, WIDTH, label, random
from heroes import GIFTS, WAYS, Gift
from keep import Brazier, Keep
from quest import Quest

KEYS = {
    "slash": ["space", "pad_a"],
    "dash": ["shift", "pad_b"],
    "pause": ["escape", "p", "pad_start"],
    "p1_slash": ["space", "pad1_a"],
    "p1_dash": ["e", "pad1_b"],
    "p2_slash": ["enter", "pad2_a"],
    "p2_dash": ["shift", "pad2_b"],
}
for way, letter in zip(WAYS, "adws", strict=True):
    KEYS |= {way: [letter], f"p1_{way}": [letter, f"pad1_{way}"], f"p2_{way}": [f"key_{way}", f"pad2_{way}"]}
HINTS = [
    "Arrows or WASD move. Hold Space to slash. Shift dashes.",
    "One: WASD, Space, E.     Two: arrows, Enter, Shift.     Or two pads.",
    "",
]
save = fc.storage("flipcel-emberkeep")


def play(leaving: fc.Stage, players: int) -> None:
    quest = Quest(players, offer_gifts, show_ending)
    stage = quest.stage

    def update(_: float) -> None:
        pointers: list[fc.Pointer | fc.Touch] = [stage.pointer, *stage.touches]
        taps = [(each.screen_x, each.screen_y) for each in pointers if each.pressed]
        if stage.keys.pressed("pause") or any(x > WIDTH - 32 and y < 32 for x, y in taps):
            show_pause(stage)
        quest.update()

    stage.data.quest = quest
    leaving.go(stage, update, fade=0.6)


def add_screen(heading: str, y: float) -> fc.Stage:
    """A stage to push over another."""
    screen = fc.Stage(WIDTH, HEIGHT, background=INK + "b0")
    label(screen, heading, y - 8, GOLD, scale=2).tween(0.4, y=y, ease="back_out")
    return screen


def show_pause(stage: fc.Stage) -> None:
    screen = add_screen("Paused", 44)
    menu = screen.add_menu(panel=PANEL, y=120)
    menu.add_button("Go on", screen.pop)
    menu.add_button("Options", lambda: show_options(screen))
    menu.add_button("Give up", lambda: show_title(stage))
    stage.push(screen, lambda _: screen.pop() if screen.keys.pressed("pause") else None)


def show_options(stage: fc.Stage) -> None:
    def keep(*_: object) -> None:
        stage.volumes.music, stage.volumes.sounds, stage.fullscreen = music.value, sounds.value, full.value
        save.update(volumes=[music.value, sounds.value], keys=stage.keys.bindings)

    screen = add_screen("Options", 12)
    screen.background = INK
    menu = screen.add_menu(panel=PANEL, y=124)
    music = menu.add_slider("Music", stage.volumes.music, keep)
    sounds = menu.add_slider("Sounds", stage.volumes.sounds, keep)
    full = menu.add_choice("Full screen", [False, True], keep, value=stage.fullscreen)
    menu.add_binding("Slash", "slash", keep)
    menu.add_binding("Dash", "dash", keep)
    menu.add_button("Back", screen.pop)
    stage.push(screen, lambda _: screen.pop() if screen.keys.pressed("pause") else None)


def offer_gifts(quest: Quest) -> None:
    def take(gift: Gift) -> None:
        for hero in quest.heroes:
            hero.receive(gift)
        screen.pop()

    def describe(_: float) -> None:
        menu.visible = screen.time > 0.6  # So that a player who is still slashing does not choose by mistake.
        if menu.visible:
            name.text, promise.text = gifts[menu.index].name, gifts[menu.index].promise

    left = [gift for gift in GIFTS if gift.icon not in quest.heroes[0].gifts]
    gifts = [left[number] for number in random.permutation(len(left))[:3]]
    screen = add_screen("The fire offers a gift", 36)
    name, promise = label(screen, "", 146, GOLD), label(screen, "", 160)
    menu = screen.add_menu(columns=3, panel=PANEL, y=104, visible=False)
    for gift in gifts:
        menu.add_button(fc.load(f"art/gift_{gift.icon}.png", grid=(1, 1)), partial(take, gift))
    screen.sound("art/chime.wav")
    quest.stage.push(screen, describe)


def show_ending(quest: Quest) -> None:
    screen = add_screen("The keep is warm again" if quest.won else "The dark has you", 30)
    minutes, seconds = divmod(int(quest.stage.time), 60)
    label(screen, f"{quest.lit} of 4 braziers     {quest.slain} foes     {minutes}:{seconds:02}", 66)
    label(screen, str(quest.score), 82, "white", scale=2)
    best = save.get("best", 0)
    label(screen, "A new best!" if quest.score > best else f"Best {best}", 108, GOLD)
    save["best"] = max(best, quest.score)
    menu = screen.add_menu(panel=PANEL, y=160)
    menu.add_button("Play again", lambda: play(quest.stage, len(quest.heroes)))
    menu.add_button("Title", lambda: show_title(quest.stage))
    quest.stage.push(screen)


def add_title() -> fc.Stage:
    """The heroes rest by a fire in the king's hall."""
    keep = Keep()
    stage, throne = keep.stage, keep.level.find("throne")[0]
    x, y = throne.x, throne.y + 22
    stage.camera.x, stage.camera.y = x - WIDTH / 2, y - 156
    Brazier(keep, x, y).warm(Brazier.SECONDS)
    stage.ambient = "#182050"
    for sheet, side in zip(HEROES, (-1, 1), strict=True):
        stage.add(sheet, "idle", x=x + 26 * side, y=y + 2, z=keep.z, flip_x=side > 0)
    stage.add(LOGO, x=WIDTH / 2, y=24, z=10, fixed=True).tween(2, y=26, ease="sine_in_out", yoyo=True, repeat=None)
    goal = f"Best {save['best']}" if "best" in save else "Light the four braziers. Slay the Hollow King."
    label(stage, goal, 48, GOLD)
    menu = stage.add_menu(columns=3, panel=PANEL, y=184)
    menu.add_button("One player", lambda: play(stage, 1))
    menu.add_button("Two players", lambda: play(stage, 2))
    menu.add_button("Options", lambda: show_options(stage))
    hint = label(stage, "", 201)

    def explain() -> None:
        hint.text = HINTS[menu.index]

    stage.every(0.05, explain)
    stage.music("art/title.mp3")
    return stage


def show_title(leaving: fc.Stage) -> None:
    leaving.go(add_title(), fade=0.6)


title = add_title()
title.keys.bindings = KEYS | save.get("keys", {})
title.volumes.music, title.volumes.sounds = save.get("volumes", [1, 1])
fc.run(title)
