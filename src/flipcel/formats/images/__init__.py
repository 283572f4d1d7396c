"""Readers of still and animated images."""
