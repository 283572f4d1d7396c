"""Draw the examples' art and synthesise their sounds: `python tools/art`."""

import wave
from pathlib import Path

import cottage
import dungeon_cast
import dungeon_map
import dungeon_music
import dungeon_things
import figures
import forest
import forest_map
import numpy as np
import props
import scenery
import soundfile
import sounds
import space
import village
from paint import rgba
from PIL import Image

import flipcel as fc

FOLDER = Path(fc.__file__).parent / "examples" / "art"
DUNGEON = FOLDER.parent / "dungeon" / "art"


def save_picture(name, picture, folder=FOLDER):
    letters, indices = np.unique(picture, return_inverse=True)
    image = Image.fromarray(indices.astype(np.uint8))
    image.putpalette(rgba(letters).tobytes(), "RGBA")
    image.save(folder / f"{name}.png", optimize=True)


def save_sound(name, samples, folder=FOLDER):
    with wave.open(str(folder / f"{name}.wav"), "wb") as file:
        file.setparams((1, 2, sounds.RATE, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").tobytes())


def save_fighter():
    """An atlas that holds the clips, the footsteps and where the sword hand is."""
    poses = [pose for clip in figures.FIGHTER.values() for _, pose in clip]
    pictures, hands = zip(*(figures.figure(figures.KNIGHT, pose, 40, 36) for pose in poses), strict=True)
    sheet = fc.Sheet(map(rgba, pictures), pivot=(0.5, 1))
    for number, (x, y) in enumerate(hands):
        sheet.add_box("hand", (x - 1, y - 1, 2, 2), frames=number)
    numbers = iter(range(len(sheet)))
    for name, clip in figures.FIGHTER.items():
        frames, ms = [next(numbers) for _ in clip], [ms for ms, _ in clip]
        sheet.add_clip(name, frames, ms=ms, repeat=1 if name in ("jump", "attack") else None)
    sheet.add_clip("walk", marks={"step": [0, 3]})
    fc.save(sheet, FOLDER / "fighter.json")


def save_map(pictures, texts, folder=FOLDER):
    for name, picture in pictures.items():
        save_picture(name, picture, folder)
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8", newline="\n")


def save_forest():
    """The platformer's map, with its tilesets and backdrops, and its hero."""
    save_map(*forest_map.files())
    clips = {name: fc.Sheet(map(rgba, frames), pivot=(0.5, 1)) for name, (_, frames) in forest.hero().items()}
    for name, (ms, _) in forest.hero().items():
        clips[name].add_clip(name, ms=ms)
    hero = fc.Sheet.join(clips)
    hero.add_box("body", (11, 8, 10, 24))
    fc.save(hero, FOLDER / "hero.json")


def save_dungeon():
    save_map(*dungeon_map.files(), DUNGEON)
    for name, sheet in (dungeon_cast.atlases() | dungeon_things.atlases()).items():
        fc.save(sheet, DUNGEON / f"{name}.json", force=True)
    for name, picture in dungeon_things.pictures().items():
        save_picture(name, picture, DUNGEON)
    for name, samples in dungeon_music.effects().items():
        save_sound(name, samples, DUNGEON)
    for name, samples in dungeon_music.tracks().items():
        soundfile.write(DUNGEON / f"{name}.mp3", samples, sounds.RATE, compression_level=0.7)


for module in (cottage, figures, props, scenery, space, village):
    for name, picture in module.sheets().items():
        save_picture(name, picture)
for name, samples in sounds.effects().items():
    save_sound(name, samples)
save_fighter()
save_forest()
save_dungeon()
