"""flipcel's loading and timing inside a plain pygame Group, with no stage."""

from importlib.resources import files

import pygame

import flipcel as fc

art = files("flipcel") / "examples/art"
pygame.display.init()
screen = pygame.display.set_mode((640, 360))
clock = pygame.time.Clock()

fighter = fc.Player(fc.load(art / "fighter.json").scaled(4), "idle", x=320, y=280)
coin = fc.load(art / "coin.png", cell=(16, 16)).scaled(3)
coins = pygame.sprite.Group(*(fc.Player(coin, x=x, y=230) for x in (80, 180, 460, 560)))
everything = pygame.sprite.Group(coins, fighter)

while not any(event.type == pygame.QUIT for event in pygame.event.get()):
    dt = clock.tick(60) / 1000
    held = pygame.key.get_pressed()
    dx = held[pygame.K_RIGHT] - held[pygame.K_LEFT]
    fighter.x += 180 * dx * dt
    fighter.face(dx)
    fighter.play("walk" if dx else "idle")
    everything.update(dt)
    pygame.sprite.spritecollide(fighter, coins, dokill=True)

    screen.fill("#1d2b53")
    pygame.draw.rect(screen, "#008751", (0, 280, 640, 80))
    everything.draw(screen)
    pygame.display.flip()
