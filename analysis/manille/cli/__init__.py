"""The click commands: they parse, call and print, and compute nothing."""
