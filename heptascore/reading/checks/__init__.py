"""Checks of a reading against the rest of its file."""
