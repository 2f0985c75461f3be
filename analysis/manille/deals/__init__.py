"""Whole deals, as users and programs step through them."""
