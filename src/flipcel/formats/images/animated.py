"""GIF, APNG and WebP animations, played as browsers play them."""

import numpy as np

from flipcel.errors import FlipcelError, check_size
from flipcel.formats.common.containers import CLEAR, RESTORE, Container, split_apng, split_gif
from flipcel.formats.common.source import Options, Source
from flipcel.formats.images.pictures import recut
from flipcel.formats.images.still import sliced
from flipcel.pixels import Pixels
from flipcel.pixels.codec import decode, decode_webp, image_format
from flipcel.pixels.layers import lay_over
from flipcel.pixels.orientation import upright
from flipcel.sheet import Clip, Frame, Sheet
from flipcel.sheet.clip import own_flicks


def read(source: Source, options: Options) -> Sheet:
    """Open an animated image, as one clip named `default`."""
    kind = image_format(source.data)
    if kind == "WebP":
        pictures, delays, plays = decode_webp(source.data)
    else:
        container = split_gif(source.data) if kind == "Gif" else split_apng(source.data)
        pictures, delays, plays = _played(container), [patch.ms for patch in container.patches], container.plays
    if kind == "Gif" and len(pictures) == 1:
        return sliced(pictures[0], options, source.path)
    # Browsers show a frame of 10 ms or less for 100 ms, and artists have timed their files by that.
    seconds = [ms / 1000 if ms > 10 else 0.1 for ms in delays]
    frames = [Frame.whole(picture, duration=each) for picture, each in zip(pictures, seconds, strict=True)]
    numbers = list(range(len(frames)))
    clip = Clip("default", numbers, own_flicks(frames, numbers), repeat=plays or None)
    return recut(Sheet.from_frames(frames, [clip]), options)


def _played(container: Container) -> list[Pixels]:
    width, height = container.size
    check_size(width, height, "the animation", len(container.patches))
    if sum(patch.rect[2] * patch.rect[3] for patch in container.patches) > 2 * width * height * len(container.patches):
        raise FlipcelError(f"its frames are far larger than its {width}x{height} canvas; save it again")
    canvas, pictures = np.zeros((height, width, 4), np.uint8), []
    for file, (x, y, across, down), _, disposal, blends in container.patches:
        picture, place = canvas.copy(), np.s_[y : y + down, x : x + across]
        if picture[place].size:
            patch = decode(file)[: height - y, : width - x]
            if blends:
                lay_over(picture, patch, x, y)
            else:
                picture[place] = patch
        pictures.append(upright(picture, container.exif))
        if disposal != RESTORE:
            canvas[place] = 0 if disposal == CLEAR else picture[place]
    return pictures
