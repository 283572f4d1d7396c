"""A sprite with no stage, for pygame programs."""
