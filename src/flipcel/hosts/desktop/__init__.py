"""The host that plays a game in a window, through pygame-ce."""
