"""Holding what an agent concludes against what its percepts entail."""
