"""Writers of animations, one module a format, and what they share."""
