"""Dealing, the fast card players, and running many deals through their tricks at once."""
