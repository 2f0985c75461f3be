"""The simulations and statistics behind the advice."""
