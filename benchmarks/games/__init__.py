"""Three everyday games, each written three ways: with single sprites, with swarms, and in pygame-ce."""
