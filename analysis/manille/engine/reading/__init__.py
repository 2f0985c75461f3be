"""Reading the hidden hands during the play, with doubt about who the players are."""
