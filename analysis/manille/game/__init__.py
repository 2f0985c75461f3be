"""Cards, notation, rules, auction and score: frozen values and all validation, without numba."""
