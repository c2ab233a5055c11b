"""Agents in a process of their own, which is sent lines of text through a pipe."""
