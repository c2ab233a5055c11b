"""Prolog agents, run through pyswip. The Prolog side of this package is in prolog/harness/."""
