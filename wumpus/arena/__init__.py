"""Playing: the game loop, workers, records, batches, exact scores and statistics."""
