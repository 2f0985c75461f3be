"""The lane type, and the LLVM instructions under it."""
