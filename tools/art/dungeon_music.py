"""The dungeon's sounds, and its tune in D minor: slow on a harp for the title, and with drums for the fight."""

import numpy as np
from sounds import RATE, cycles, fade, rumble, tone

CHORDS = [
    (50, 53, 57), (50, 53, 57), (46, 50, 53), (48, 52, 55), (50, 53, 57), (46, 50, 53), (43, 46, 50), (45, 49, 52),
    (46, 50, 53), (48, 52, 55), (45, 48, 53), (50, 53, 57), (43, 46, 50), (50, 53, 57), (46, 50, 53), (45, 49, 52),
]  # fmt: skip
"""One for each bar, as MIDI notes."""
TUNE = """
74 - - 69 74 76 77 - | 76 - 74 - 69 - - - | 70 - - 74 77 - 74 - | 76 - 72 - 67 - 72 76
74 - - 69 74 76 77 - | 82 - 81 - 77 - 74 - | 79 - - 77 76 - 74 - | 73 - - - 76 - 69 -
77 - - - 82 - 81 - | 79 - - 76 72 - 79 - | 81 - - 79 77 - 72 - | 74 - 77 - 81 - - -
82 - - 81 79 - 74 - | 77 - - 76 74 - 69 - | 70 - 74 - 77 - 76 74 | 73 - 76 - 69 - - -
"""
"""Eight steps a bar. A dash holds the note before it."""


def voice(note, seconds, partials, decay, attack=0.004, vibrato=0.0):
    """A note with these strengths of its harmonics, of which the higher die sooner."""
    time = np.arange(int(seconds * RATE)) / RATE
    phase = 2 * np.pi * 440 * 2 ** ((note - 69) / 12) * time + vibrato * np.minimum(time * 3, 1) * np.sin(35 * time)
    wave = sum(part * np.sin(n * phase) * np.exp(-decay * time * n**0.5) for n, part in enumerate(partials, 1))
    return wave * np.minimum(time / attack, 1) * np.minimum((seconds - time) / max(attack, 0.03), 1)


def harp(note, seconds=1.2):
    return voice(note, seconds, (1, 0.45, 0.25, 0.1, 0.06), 3.5)


def bell(note, seconds=2.0):
    return voice(note, seconds, (1, 0.1, 0.3, 0, 0.08), 2)


def choir(note, seconds):
    return sum(voice(note + detune, seconds, (1, 0.5, 0.35, 0.1), 0, attack=0.4) for detune in (-0.07, 0.07))


def thump(seconds, first_hz, last_hz):
    return np.sin(2 * np.pi * cycles(seconds, first_hz, last_hz)) * fade(seconds)


def mixed(seconds, parts):
    """The sum of (start, samples) parts. What runs past the end comes round again, so that a track loops."""
    track = np.zeros(int(seconds * RATE))
    for start, samples in parts:
        track[(int(start * RATE) + np.arange(len(samples))) % len(track)] += samples
    return track


def in_a_hall(track, wet):
    """With an echo that comes round too, and peaking at 0.8."""
    time = np.arange(2 * RATE) / RATE
    echo = np.convolve(np.random.default_rng(0).normal(size=len(time)), np.hanning(9), "same") * np.exp(-3.5 * time)
    tail = np.fft.irfft(np.fft.rfft(track) * np.fft.rfft(echo, len(track)), len(track))
    track = track + wet * tail * track.std() / tail.std()
    return 0.8 * track / abs(track).max()


def melody():
    """The first step, the number of steps and the note, for each note of the tune."""
    steps = TUNE.replace("|", "").split()
    starts = [number for number, step in enumerate(steps) if step != "-"]
    return [
        (start, end - start, int(steps[start])) for start, end in zip(starts, [*starts[1:], len(steps)], strict=True)
    ]


def title(step=0.36):
    parts = [(start * step, 0.5 * bell(note)) for start, _, note in melody() if start < 64]
    for bar, chord in enumerate(CHORDS[:8]):
        parts += [(8 * bar * step, 0.07 * choir(note, 8 * step + 0.4)) for note in chord]
        notes = [
            chord[0],
            chord[2],
            chord[0] + 12,
            chord[1] + 12,
            chord[2] + 12,
            chord[1] + 12,
            chord[0] + 12,
            chord[2],
        ]
        parts += [((8 * bar + beat) * step, 0.25 * harp(note)) for beat, note in enumerate(notes)]
    return in_a_hall(mixed(64 * step, parts), 0.6)


def fight(step=0.22):
    horn = (1, 0.55, 0.5, 0.25, 0.2, 0.1, 0.06)
    parts = [
        (start * step, 0.3 * voice(note - 12, held * step, horn, 0.6, 0.02, 0.5)) for start, held, note in melody()
    ]
    parts += [(start * step, 0.16 * bell(note, 1)) for start, _, note in melody() if start >= 64]
    kick, snare = 0.9 * thump(0.2, 150, 40), 0.3 * rumble(0.16, 9000, 3000) + 0.3 * thump(0.16, 230, 150)
    for bar, chord in enumerate(CHORDS):
        first = 8 * bar * step
        parts += [(first, 0.04 * choir(note + 12, 8 * step + 0.4)) for note in chord]
        for beat in range(8):
            bass = voice(chord[0] - (0 if beat in (2, 5, 7) else 12), step, (1, 0.8, 0.5, 0.4, 0.2), 5)
            parts += [(first + beat * step, 0.33 * bass), (first + beat * step, 0.06 * rumble(0.04, 11000, 11000))]
        parts += [(first + n * step / 2, 0.1 * harp(chord[(0, 1, 2, 1)[n % 4]] + 24, 0.3)) for n in range(16)]
        parts += [(first + beat * step, kick) for beat in (0, 3, 4)]
        parts += [(first + beat * step, snare) for beat in ((2, 6, 6.5, 7, 7.5) if bar % 4 == 3 else (2, 6))]
    return in_a_hall(mixed(128 * step, parts), 0.3)


def tracks():
    return {"title": title(), "fight": fight()}


def arpeggio(notes, step, ring):
    return mixed(len(notes) * step + ring, [(number * step, bell(note, ring)) for number, note in enumerate(notes)])


def effects():
    return {
        "swing": 0.3 * rumble(0.14, 1500, 9000) * np.linspace(0, 2.5, int(0.14 * RATE)),
        "hit": 0.3 * rumble(0.12, 5000, 700) + 0.45 * thump(0.12, 240, 60),
        "hurt": 0.3 * rumble(0.3, 2200, 200) + 0.25 * tone(0.3, 330, 60),
        "ember": 0.12 * arpeggio((86, 93), 0.04, 0.1),
        "curse": 0.15 * tone(0.35, 180, 700) + 0.25 * thump(0.35, 700, 120),
        "blaze": 0.4 * rumble(1, 2500, 90) + 0.5 * thump(1, 110, 30),
        "chime": 0.17 * arpeggio((62, 69, 74, 78, 81), 0.08, 0.6),
    }
