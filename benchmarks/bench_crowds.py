"""How many foes fit into a frame at 60 fps, in the games above with bodies, and in pygame-ce.

Each side plays with ever better guesses, until a frame takes about a sixtieth of a second. A foe's share is the last
guess's median frame over its count.
"""

import numpy as np
from bench_games import GAMES, frame_of, peer_frame_of, screens
from games import bodies, peers
from harness import Row

FRAME_MS, GUESSES = 1000 / 60, 3


def share_of_a_foe(start, count):
    """In ms. `start` makes a game with so many foes."""
    for _ in range(GUESSES):
        share = float(np.median(start(count)(70)[0, 40:])) / count
        count = round(FRAME_MS / share)
    return share


def rows():
    with screens() as (screen, _):
        for game, title in GAMES.items():
            ours = share_of_a_foe(lambda n, game=game: frame_of(getattr(bodies, game)(n), screen, "wait"), 20_000)
            theirs = share_of_a_foe(lambda n, game=game: peer_frame_of(getattr(peers, game)(n)), 4000)
            note = f"{round(FRAME_MS / ours, -3):,.0f} foes; the peer's {round(FRAME_MS / theirs, -2):,.0f}"
            yield Row(f"{title}, a foe's share", ours * 1000, theirs * 1000, "pygame-ce", unit="µs", note=note)
