"""Training and evaluating the model that predicts a laugh."""
