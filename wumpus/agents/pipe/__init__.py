"""Agents that run in a separate process, and are sent lines of text through a pipe."""
