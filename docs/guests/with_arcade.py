"""flipcel inside an arcade loop: the stage paints over the window's OpenGL framebuffer."""

from importlib.resources import files

import arcade

import flipcel as fc


class Game(arcade.Window):
    def __init__(self):
        super().__init__(640, 360)
        self.background_color = (29, 43, 83)
        self.stage = fc.Stage(160, 90)  # No background, so the program's picture shows through.
        sheet = fc.load(files("flipcel") / "examples/art/runner.png", cell=(32, 32))
        self.runner = self.stage.add(sheet, x=80, y=54)

    def on_update(self, delta_time):
        self.stage.advance(delta_time)

    def on_draw(self):
        self.clear()
        self.stage.draw_gl()
        arcade.draw_lbwh_rectangle_filled(0, 0, 640, 80, (0, 135, 81))


Game().run()
