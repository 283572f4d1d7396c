"""flipcel inside a pygame loop: the stage paints over the program's own surface."""

from importlib.resources import files

import pygame

import flipcel as fc

pygame.display.init()
screen = pygame.display.set_mode((640, 360))
clock = pygame.time.Clock()

stage = fc.Stage(160, 90)  # No background, so the program's picture shows through.
sheet = fc.load(files("flipcel") / "examples/art/runner.png", cell=(32, 32))
runner = stage.add(sheet, x=80, y=54)

while not any(event.type == pygame.QUIT for event in pygame.event.get()):
    stage.advance(clock.tick(60) / 1000)
    screen.fill("#1d2b53")
    stage.draw(screen, scale=4)
    pygame.draw.rect(screen, "#008751", (0, 280, 640, 80))
    pygame.display.flip()
