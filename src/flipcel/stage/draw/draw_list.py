"""A stage's draw list: find the sprites in view and make their rows; ask composites for pieces and sort; finish."""

from collections.abc import Sequence
from typing import Any, Protocol, TypeVar

from flipcel import kernels
from flipcel.pixels.color import Rgba
from flipcel.render.drawlist import DrawList
from flipcel.stage.draw.array_builder import ArrayBuilder
from flipcel.stage.draw.array_rows import DrawColumns
from flipcel.stage.draw.effects import effects_of, widened, with_sprite_effects
from flipcel.stage.draw.formulas import WHITE, Lighting
from flipcel.stage.draw.joining import Joined, joined
from flipcel.stage.draw.lights import light, lights_in_view
from flipcel.stage.draw.order import Arrangement, Found, arranged
from flipcel.stage.draw.views import Viewing, Views
from flipcel.stage.geometry.projection import Projection
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.rows import listed

KERNELS = "flipcel.stage.draw.compiled_builder"
Made = TypeVar("Made")
_DAYLIGHT = Lighting(WHITE, False)


class Builder(Protocol[Made]):
    """It makes the rows, on NumPy or compiled, and may keep work from frame to frame."""

    def find(self, scene: Scene, projection: Projection, lighting: Lighting) -> tuple[Found, Made]: ...

    def finish(
        self, scene: Scene, projection: Projection, lighting: Lighting, sprites: Made, arranged: Arrangement
    ) -> DrawColumns: ...


Builders = list[Builder[Any]]
"""A camera's. One is taken out for use, so threads never share it."""


def draw_list(
    scene: Scene, projection: Projection, background: Rgba, ambient: int, idle: Builders, views: Sequence[Viewing]
) -> DrawList:
    kind = compiled.CompiledBuilder if (compiled := kernels.load(KERNELS)) else ArrayBuilder
    if not idle or type(builder := idle.pop()) is not kind:
        builder = kind()
    if viewed := views and Views(scene, projection, views, ambient != WHITE):
        projection = viewed.projection
    lights = lights_in_view(scene, projection, ambient) if scene.cells.shining else None
    lighting = _DAYLIGHT if ambient == WHITE else Lighting(ambient, False)
    if lights:
        lighting = Lighting(ambient | 0xFFFFFF, True)
    if scene.cells.effected:
        projection = widened(scene, projection)
    found, sprites = builder.find(scene, projection, lighting)
    columns = builder.finish(scene, projection, lighting, sprites, order := arranged(scene, projection, found))
    idle.append(builder)
    width, height = int(projection.width), int(projection.height)
    drawn = DrawList(width, height, background, projection.smooth, scene.art.atlas, *columns)
    if lights:
        light(drawn, lights)

    effects = effects_of(scene, listed(found.rows)) if scene.cells.effected else None
    to_join = {}
    for row, pieces in order.pieces.items():
        if scene.composites[row]._draws_joined(projection, bool(effects and effects.act_on(row))) and len(pieces):
            to_join[row] = pieces
    if not (effects or to_join or viewed):
        return drawn
    owned = Joined(drawn, order.sprite_rows(found), {})
    if to_join:
        owned = joined(scene, projection, lighting, drawn, owned.owners, to_join)
    if viewed:
        owned = owned._replace(drawn=viewed.framed(owned.drawn, owned.owners))
    drawn = with_sprite_effects(scene, owned, effects) if effects else owned.drawn
    return viewed.inset(drawn, owned.owners) if viewed else drawn
