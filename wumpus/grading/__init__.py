"""Assignments, and marking them."""
