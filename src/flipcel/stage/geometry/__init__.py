"""Formulas for where sprites are and how they look. Drawing and hit tests both start here."""
