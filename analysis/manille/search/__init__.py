"""A position, a table and a limit go in; each choice's value, or one choice's cost, comes out."""
