"""numba on integers and arrays. Nothing here checks its input."""
