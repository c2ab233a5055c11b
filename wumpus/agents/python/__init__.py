"""Python agents."""
