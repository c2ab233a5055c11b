"""Python agents, written for this simulator or for one of the course simulators."""
