"""The public functions and result objects, which join a study to its displays."""
