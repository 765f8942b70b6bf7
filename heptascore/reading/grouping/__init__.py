"""Stage 3: divide a table's rows into competitions. The entry point is `groups.group_rows`."""
