"""Fonts, and laying out words in them."""
