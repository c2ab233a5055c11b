"""The errors that are meant for users: each says where, what, and what to do."""


class WumpusError(Exception):
    """Bad input, an agent that does not load, or no SWI-Prolog. The message is for people."""


class Unavailable(WumpusError):
    """An agent raises this when something that it needs is down. The game gets no score, and a batch stops."""


class MachineFault(WumpusError):
    """The machine failed while it ran an isolated agent. That is never the agent's fault, so it gets no score."""
