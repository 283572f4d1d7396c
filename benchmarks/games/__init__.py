"""Three everyday games, each written four ways: with bodies, with single sprites, with swarms, and in pygame-ce."""
