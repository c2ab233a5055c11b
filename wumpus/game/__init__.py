"""Rules, worlds, dealing and one step. No files, no processes, no printing."""
