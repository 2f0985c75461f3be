"""The inner loops, which numba compiles. They work on integers and arrays, and none checks its input."""
