"""Sampled and exact runs, and their statistics."""
