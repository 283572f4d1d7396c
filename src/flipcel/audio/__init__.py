"""Sounds that a game asks for and a host plays."""
