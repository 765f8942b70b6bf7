"""Read one athlete's season from a log: a table of single events, or of several contests, from many meets."""
