"""`auto_play` in each step: finding the sprites whose clip or facing must change, and changing those."""

import numpy as np

from flipcel.playback.auto_play import STEERINGS
from flipcel.playback.track import Track
from flipcel.stage.bodies.passes import ArrayPasses
from flipcel.stage.scene.scene import Scene

_FEW = 16
"""So many sprites are served sooner one by one."""


class Steering:
    """In most steps most sprites go on as they were. It learns which steerings leave each track as it is."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._version = scene, -1
        self._automatic = self._steady = np.zeros(0, np.bool_)

    def steer(self, passes: ArrayPasses) -> None:
        scene, tracks = self._scene, self._scene.tracks
        if self._version != tracks.version:
            self._automatic = np.array([bool(track and track.auto) for track in tracks.all])
            self._steady, self._version = np.zeros(len(tracks.all) * STEERINGS, np.bool_), tracks.version
        rows, steerings = passes.steer(self._automatic, self._steady)
        if len(rows) > _FEW:
            scene.swarm_playback.steer(rows, steerings)
            if self._version == tracks.version:
                self._steady[scene.arrays.track[rows] * STEERINGS + steerings] = True
            return
        for row, steering in zip(rows.tolist(), steerings.tolist(), strict=True):
            scene.playback.change(row, (Track.steered, steering))
            if self._version == tracks.version:
                self._steady[scene.cells.track[row] * STEERINGS + steering] = True
