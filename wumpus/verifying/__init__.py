"""Checking an agent's conclusions against what its percepts entail."""
