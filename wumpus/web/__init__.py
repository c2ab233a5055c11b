"""The server of `wumpus ui`, and the HTML pages: the live page, replays, reports and feedback."""
