"""Cards, rules, auction, tricks and score: frozen values and their validation, without numba or files."""
