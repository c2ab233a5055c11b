"""Running an agent: its language, its process, its clock, the game loop, and the sandbox."""
