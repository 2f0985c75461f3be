"""The idea behind a choice, in a coach's words: the ledger of two cards, the themes, and the explanation."""
