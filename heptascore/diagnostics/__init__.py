"""Errors and notices about the data, kept as records until they are shown."""
