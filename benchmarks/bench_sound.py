"""Starting ten minutes of music in the middle of a game, in a window on SDL's dummy drivers.

It is the CPU time of the whole process, the decoding thread included, for the frame that starts the track, less that
of a plain frame. The figure beside it is the most that such a frame may cost.
"""

import os
import statistics
import tempfile
import time
from pathlib import Path

import av
import numpy as np
from harness import Row

import flipcel as fc

BUDGET_MS = 5


def ten_minutes(path, codec):
    """Two seconds of noise, encoded once and repeated."""
    with av.open(str(path), "w") as file:
        stream = file.add_stream(codec, 48_000, {"strict": "experimental"}, layout="stereo")
        noise = np.random.default_rng(0).uniform(-0.1, 0.1, (2, 96_000)).astype(np.float32)
        frame = av.AudioFrame.from_ndarray(noise, "fltp", "stereo")
        frame.sample_rate, frame.pts = 48_000, 0
        packets, start = [(bytes(each), each.duration) for each in stream.encode(frame)][2:], 0
        while start < 600 * 48_000:
            for data, duration in packets:
                packet = av.Packet(data)
                packet.stream, packet.time_base = stream, stream.codec_context.time_base
                packet.pts, packet.dts, packet.duration = start, start, duration
                file.mux(packet)
                start += duration
    return path


def first_frame_ms(path):
    stage, times = fc.Stage(8, 8), []

    def update(dt):
        times.append(time.process_time())
        if len(times) == 20:
            stage.music(path)
        if len(times) == 22:
            stage.quit()

    stage.render()
    fc.run(stage, update)
    costs = np.diff(times) * 1000
    return costs[19] - np.median(costs[:19])


def rows():
    os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
    with tempfile.TemporaryDirectory() as folder:
        for name, codec in ("OGG", "vorbis"), ("MP3", "mp3"):
            path = ten_minutes(Path(folder, f"music.{name.lower()}"), codec)
            cost = statistics.median(first_frame_ms(path) for _ in range(5))
            yield Row(f"First frame of ten minutes of {name}", cost, BUDGET_MS, "the budget", 1)
