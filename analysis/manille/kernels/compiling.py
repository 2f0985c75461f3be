"""Whether numba is compiling a kernel just now. Importing this doesn't load numba."""

import threading

# Set by `disk_cache`. numba compiles one function at a time, and nothing can interrupt it.
COMPILING = threading.Event()
