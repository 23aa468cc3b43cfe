"""Training and evaluating the scene model."""
