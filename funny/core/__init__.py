"""Records, settings, errors, and arithmetic on them. Nothing here needs PyTorch."""
