"""The play models by name, and the fitted models for any rules."""
