"""Fitting the card play, the auction, the manche and the unshuffled pack."""
