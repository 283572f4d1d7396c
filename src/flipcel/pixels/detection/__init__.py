"""Finding the frames of a bare sheet from its pixels."""
