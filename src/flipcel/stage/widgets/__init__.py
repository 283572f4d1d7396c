"""Text, panels and plain shapes."""
