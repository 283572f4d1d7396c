"""Sprites that make their own pictures: text, panels, plain shapes and emitters."""
