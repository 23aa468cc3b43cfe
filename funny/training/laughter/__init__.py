"""Training and evaluating the laughter detector."""
