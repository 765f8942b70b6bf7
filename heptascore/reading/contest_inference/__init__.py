"""Choose a contest for each group of a table, from its events, its sex, its title and its recorded totals."""
