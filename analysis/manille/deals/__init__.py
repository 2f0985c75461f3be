"""Whole deals and matches, as users and programs step through them."""
