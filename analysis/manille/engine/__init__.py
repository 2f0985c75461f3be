"""Players, bidders, layouts and tallies: numpy and threads around the kernels."""
