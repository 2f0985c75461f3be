"""Fitted models and their store; chunks, threads and interrupts around the kernels."""
