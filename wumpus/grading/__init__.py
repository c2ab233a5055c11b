"""Class folders, assignments, and marking them."""
