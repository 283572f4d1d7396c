"""Levels on a stage: tile layers, maps and their objects."""
