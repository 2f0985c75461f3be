"""Many hands at one decision, and the strategy that they add up to."""
