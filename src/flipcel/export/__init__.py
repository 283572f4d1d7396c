"""Write animations."""
