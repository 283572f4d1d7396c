"""MP4 (H.264 and AAC) and WebM (VP9 with alpha, and Opus), through PyAV."""

import heapq
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from flipcel.errors import FlipcelError
from flipcel.export.film import Film, Shot, enlarged, rounded
from flipcel.export.soundtrack import RATE, Soundtrack
from flipcel.pixels import Pixels
from flipcel.pixels.words import pixels_of, words_of
from flipcel.sheet.time import FLICKS

try:
    import av
except ImportError as error:
    raise FlipcelError("video needs PyAV: pip install 'flipcel[video]', or export a .gif, .png or .webp") from error

# Untagged video is shown with guessed colours, and the guess depends on the picture's size.
_COLOR_TAGS = {"colorspace": "smpte170m", "color_range": "tv", "color_primaries": "bt709", "color_trc": "iec61966-2-1"}


class _Format(NamedTuple):
    container: str
    codec: str
    planes: str
    options: dict[str, str]
    per_second: int
    """The ticks of its clock."""
    grain: int
    """Each side is a multiple of this."""
    sound_codec: str


_H264 = {"crf": "14", "preset": "veryfast", "tune": "animation", "bf": "0"}
_VP9 = {"crf": "14", "b": "0", "deadline": "realtime", "cpu-used": "6", "row-mt": "1", "lag-in-frames": "0"}
# Browsers play H.264 only with colour at half size, which needs even sides.
_MP4 = _Format("mp4", "libx264", "yuv420p", _H264, per_second=90_000, grain=2, sound_codec="aac")
_WEBM = _Format("webm", "libvpx-vp9", "yuva420p", _VP9, per_second=1000, grain=1, sound_codec="libopus")


@contextmanager
def recording_sound() -> Iterator[Soundtrack]:
    """An empty soundtrack, for the length of the block."""
    with tempfile.TemporaryFile() as file:
        yield Soundtrack(file)


def write(film: Film, path: Path) -> None:
    """Write the film as the video that the path's suffix names."""
    film.check_side(16_384, "a video")
    format = _MP4 if path.suffix.lower() == ".mp4" else _WEBM
    if format is _MP4:
        film = film.over((0, 0, 0, 255))  # H.264 has no alpha.
    try:
        _encode(film, path, format)
        if film.soundtrack and not film.soundtrack.is_silent:
            _add_sound(film.soundtrack, path, format)
    except av.FFmpegError as error:
        raise OSError(error.errno, error.strerror) from error


def _opened(path: Path, format: _Format) -> av.container.OutputContainer:
    # Without `bitexact`, a file holds random numbers and differs each time.
    flags = {"fflags": "+bitexact"} | ({"movflags": "+faststart"} if format is _MP4 else {})
    return av.open(str(path.absolute()), "w", format.container, container_options=flags)


def _add_sound(soundtrack: Soundtrack, path: Path, format: _Format) -> None:
    """Write the video again with a second track. Only at a recording's end is it known whether it needs one."""
    with tempfile.TemporaryFile() as silent:
        with path.open("rb") as file:
            shutil.copyfileobj(file, silent)
        silent.seek(0)
        with av.open(silent, "r") as source, _opened(path, format) as container:
            pictures = container.add_stream_from_template(source.streams.video[0], opaque=True)
            pictures.metadata.update(source.streams.video[0].metadata)  # It says that a WebM has alpha.
            sound: Any = container.add_stream(format.sound_codec, RATE, layout="stereo", bit_rate=160_000)
            tracks: tuple[Any, Any] = _copied(source.demux(video=0), pictures), _sound_packets(sound, soundtrack)
            for packet in heapq.merge(*tracks, key=lambda packet: packet.dts * packet.time_base):
                container.mux(packet)


def _copied(packets: Iterable[Any], stream: Any) -> Iterator[Any]:
    for packet in packets:
        if packet.dts is not None:  # The last one only marks the end.
            packet.stream = stream
            yield packet


def _sound_packets(stream: Any, soundtrack: Soundtrack) -> Iterator[Any]:
    start = 0
    for samples in soundtrack.pieces():
        frame = av.AudioFrame.from_ndarray(samples[None], "s16", "stereo")
        frame.sample_rate, frame.pts, frame.time_base = RATE, start, Fraction(1, RATE)
        start += frame.samples
        yield from stream.encode(frame)
    yield from stream.encode(None)


def _encode(film: Film, path: Path, format: _Format) -> None:
    shots = iter(film.shots)
    first = next(shots)
    rate = min(max(Fraction(FLICKS, first[1]).limit_denominator(1001), Fraction(1)), Fraction(240))
    with _opened(path, format) as container:
        stream: Any = container.add_stream(format.codec, rate, format.options | _COLOR_TAGS)
        encoder = stream.codec_context
        encoder.width, encoder.height = size = [side + side % format.grain for side in film.size]
        encoder.pix_fmt = format.planes
        stream.time_base = encoder.time_base = Fraction(1, format.per_second)
        timed = rounded(chain([first], shots), format.per_second, most=3600 * format.per_second)
        fitted = ((_fitted(pixels, film.scale, size), ticks) for pixels, ticks in timed)
        for packet in _packets(stream, fitted):
            container.mux(packet)


def _fitted(pixels: Pixels, scale: int, size: list[int]) -> Pixels:
    picture = enlarged(words_of(pixels), scale)
    height, width = picture.shape
    if [width, height] != size:
        picture = np.pad(picture, ((0, size[1] - height), (0, size[0] - width)), "edge")
    return pixels_of(picture)


def _packets(stream: Any, shots: Iterable[Shot]) -> Iterator[Any]:
    durations: dict[int, int] = {}

    def encode(frame: av.VideoFrame | None) -> Iterator[Any]:
        for packet in stream.encode(frame):
            # Encoders assume an even rate, and the last frame's duration cannot be told from a next frame's start.
            packet.duration = durations.pop(packet.pts)
            yield packet

    start, converter = 0, av.video.reformatter.VideoReformatter()
    for pixels, ticks in shots:
        frame = av.VideoFrame.from_ndarray(pixels, "rgba")
        if frame.width % 2:
            frame = frame.reformat(format="yuva444p")  # In one step, FFmpeg 7 would discolour the last column.
        frame = converter.reformat(frame, format=stream.codec_context.pix_fmt, interpolation="AREA")
        frame.pts, frame.time_base = start, stream.codec_context.time_base
        durations[start] = ticks
        start += ticks
        yield from encode(frame)
    yield from encode(None)
