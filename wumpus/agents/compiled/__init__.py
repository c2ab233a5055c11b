"""Agents in Java and C++. Each is compiled together with our driver, and then plays as a separate program."""
