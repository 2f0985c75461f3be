"""Hand values, doubles, and their thresholds at a score."""
