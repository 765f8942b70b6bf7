"""Read the data of a PCA: a table of numbers, a matrix, or a competition's marks."""
