"""The slow simulated card players, who search: `expert`, `sampler` and `open`."""
