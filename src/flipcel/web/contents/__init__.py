"""Finding the files that a game names, which are all that a build publishes."""
