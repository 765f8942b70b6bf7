"""Stage 1: turn sheets into tables with one header each. The entry point is `table_selection.normalize_tables`."""
