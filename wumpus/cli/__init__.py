"""Commands and terminal output. No game logic."""
