"""Parse the cells of a contest into a `Competition`, and collect every invalid cell."""
