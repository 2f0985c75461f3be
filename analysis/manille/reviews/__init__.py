"""Grading what was called and played."""
