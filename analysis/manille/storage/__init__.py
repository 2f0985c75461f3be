"""Files and the cache: what every feature reads and writes them with."""
