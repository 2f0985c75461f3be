"""Ways of playing and of bidding, measured against each other."""
