"""Agents in Java and C++, which are built with a driver of ours and then play as programs."""
