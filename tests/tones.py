"""Sound files for tests."""

import wave

import numpy as np

RATE = 44_100


def tone(path, seconds=0.25):
    """A square wave of amplitude 8,000, in the format that the suffix names."""
    samples = np.where(np.arange(int(RATE * seconds)) % 100 < 50, 8000, -8000).astype("<i2")
    if path.suffix == ".wav":
        with wave.open(str(path), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes(samples.tobytes())
        return path
    import av

    with av.open(str(path), "w") as file:
        codec = {".ogg": "libopus", ".mp3": "mp3"}[path.suffix]
        stream = file.add_stream(codec, rate=48_000, layout="mono")
        frame = av.AudioFrame.from_ndarray(samples[None], format="s16", layout="mono")
        frame.sample_rate = RATE
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return path
