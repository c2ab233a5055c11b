"""The agent interface, finding an agent, and loading it in its language."""
