"""What the player does: a host writes it, and a game reads it."""
