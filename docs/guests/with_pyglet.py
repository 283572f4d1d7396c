"""flipcel inside a pyglet loop: the stage paints over the window's OpenGL framebuffer."""

from importlib.resources import files

import pyglet

import flipcel as fc

window = pyglet.window.Window(640, 360)
sky = pyglet.shapes.Rectangle(0, 0, 640, 360, color=(29, 43, 83))
ground = pyglet.shapes.Rectangle(0, 0, 640, 80, color=(0, 135, 81))

stage = fc.Stage(160, 90)  # No background, so the program's picture shows through.
sheet = fc.load(files("flipcel") / "examples/art/runner.png", cell=(32, 32))
runner = stage.add(sheet, x=80, y=54)


@window.event
def on_draw():
    sky.draw()
    stage.draw_gl()
    ground.draw()


pyglet.clock.schedule_interval(stage.advance, 1 / 60)
pyglet.app.run()
