"""Feed damaged fonts to `fc.Font`, as fuzz_readers.py does sprite files: `python tests/fuzz_fonts.py COUNT [SEED]`."""

import sys

from font_files import BMFONTS, pixel_font
from fuzz_readers import main

import flipcel as fc


def samples():
    # The names keep their length, which the binary form records.
    forms = [data.replace(b"page 0", b"/sheet").replace(b"page 1", b"/sheet") for data in BMFONTS.values()]
    return [*forms * 4, pixel_font(features="feature kern { pos gA gV -200; } kern;"), pixel_font(cff=True)]


def use(path):
    try:
        fc.Font(path).render("AЖ AVa")
    except fc.FlipcelError as error:
        assert str(error).startswith((str(path), "the text"))
        return False
    return True


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:]), samples=samples, use=use))
