"""Dealing, and running many deals through their tricks at once."""
