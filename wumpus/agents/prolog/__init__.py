"""Prolog agents, through pyswip. The other half is prolog/harness/."""
