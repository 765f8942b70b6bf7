"""Read a source as validated competitions, by the stages in `pipeline`, or as a table of numbers."""
