"""Playing games: one recorded game, a batch, an exact run, and their statistics."""
