"""Rules, worlds, the game's step, dealing, world files, and what percepts prove. No processes, no printing."""
