"""The simulated card players."""
