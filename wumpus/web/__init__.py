"""The server, the page, the replay and the report."""
