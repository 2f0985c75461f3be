"""`club`'s network: its inputs, its arithmetic and its gradient."""
