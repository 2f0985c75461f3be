"""Means with their intervals, and the race that plays choices until they are settled."""
