"""Questions with known answers: making a data set, wording it, and scoring answers to it."""
