"""Finding and explaining an agent's mistakes: the judge, and the commands `check`, `why`, `debug` and `review`."""
