"""Maps: the files of Tiled and LDtk as plain data, which a stage can show."""

from flipcel.maps.loading import is_map, load_map, load_world
from flipcel.maps.model import Map

__all__ = ["Map", "is_map", "load_map", "load_world"]
