"""Dealing, and playing many deals in lock-step."""
