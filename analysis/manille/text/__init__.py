"""Translation, messages and the players' words in each language."""
