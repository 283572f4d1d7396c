"""The former name of `Projection`."""

from flipcel.stage.geometry.projection import Projection

View = Projection
