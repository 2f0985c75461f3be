"""The simulated bidders, their doubles, and how the score of the manche bends them."""
