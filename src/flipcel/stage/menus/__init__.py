"""Menus, which are made of texts, panels and a view."""
