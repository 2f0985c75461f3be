"""Advice in words, screens, charts and pages."""
