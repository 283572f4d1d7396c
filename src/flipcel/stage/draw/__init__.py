"""From sprites to a draw list."""
