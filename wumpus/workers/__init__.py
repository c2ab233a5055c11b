"""Worker processes, their limits, and the game loop that runs in them."""
