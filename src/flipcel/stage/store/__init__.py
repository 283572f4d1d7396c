"""Storage: a column for each attribute, and a row for each sprite."""
