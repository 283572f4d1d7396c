"""Readers of the files that art editors save."""
