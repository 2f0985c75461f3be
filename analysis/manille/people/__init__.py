"""Learning how real people bid and play, from the deals that they recorded."""
