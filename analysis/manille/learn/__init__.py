"""Fitting the card play and the auction."""
