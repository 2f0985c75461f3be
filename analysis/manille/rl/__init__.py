"""The game as a PettingZoo environment, for reinforcement learning."""
