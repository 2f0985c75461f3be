"""Translation, messages, and the players' words, cards and numbers in each language."""
