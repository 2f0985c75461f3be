"""Fitting the card play, the auction and the manche."""
