"""The questions that users ask, as plain data and statistics."""
