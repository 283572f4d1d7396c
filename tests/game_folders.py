"""Small games on disk, for builds."""

from support import solid

from flipcel.pixels.codec import encode_png

PNG = encode_png(solid(4, 4))
GAME = "import flipcel as fc\nstage = fc.Stage(8, 8, background='red')\n{}\nfc.run(stage)\n"


def make(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder.resolve() / "game.py"
