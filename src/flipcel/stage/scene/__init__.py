"""The sprites of one stage: adding, removing, attaching, and reading and writing attributes."""
