"""The library's interface for the browser application: import a file, score a sheet, and build a meet's results."""
