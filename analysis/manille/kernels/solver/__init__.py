"""The exact value of a deal with open cards."""
