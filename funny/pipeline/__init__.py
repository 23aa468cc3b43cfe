"""A file in, an Analysis out."""
