"""Readers of atlases: packed pages, and a file that says where each frame lies."""
