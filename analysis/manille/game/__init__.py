"""Cards, rules, auction, tricks and score: frozen values and their notation, without numba or files."""
