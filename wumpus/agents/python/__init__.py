"""Python agents: ours, and those of the course simulators."""
