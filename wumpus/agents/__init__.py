"""The agent interface, finding and loading agents, the bridge to Prolog, and the Python agents."""
