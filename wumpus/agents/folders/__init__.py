"""Finding the agents in a folder or a zip, and the files that belong to each."""
