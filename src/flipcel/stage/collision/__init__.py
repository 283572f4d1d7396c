"""Hit tests, on sprites as they are drawn."""
