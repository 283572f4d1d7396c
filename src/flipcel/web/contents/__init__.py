"""Finding the files that a game uses, which are all that a build publishes."""
