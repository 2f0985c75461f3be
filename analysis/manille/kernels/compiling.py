"""Whether numba is compiling a kernel just now. Importing this doesn't load numba."""

import threading

# `compiler` sets and clears it. One flag is enough, because numba compiles in one thread at a time.
COMPILING = threading.Event()
