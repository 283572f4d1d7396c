"""The path that `export` returns."""

import base64
from pathlib import Path

_IMAGES = {".gif": "gif", ".png": "png", ".apng": "png", ".webp": "webp"}
_VIDEOS = {".mp4": "mp4", ".webm": "webm"}
_MOST_BYTES = 1 << 24


class Exported(type(Path())):  # type: ignore[misc]  # Path itself cannot be a base before Python 3.12.
    """A path that a notebook shows as the animation in it, unless that would swell the notebook."""

    def _repr_html_(self) -> str | None:
        suffix = self.suffix.lower()
        if suffix not in _IMAGES | _VIDEOS or not self.is_file() or self.stat().st_size > _MOST_BYTES:
            return None
        data = base64.b64encode(self.read_bytes()).decode()
        if suffix in _VIDEOS:
            return f'<video src="data:video/{_VIDEOS[suffix]};base64,{data}" autoplay loop muted controls></video>'
        return f'<img src="data:image/{_IMAGES[suffix]};base64,{data}" alt="The exported animation">'
