"""Godot 3's and 4's resources and scenes, in their text form."""
