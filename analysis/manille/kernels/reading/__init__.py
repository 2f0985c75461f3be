"""Reading the hidden hands during the play: how well a hand fits its seat's moves, and drawing layouts by that."""
