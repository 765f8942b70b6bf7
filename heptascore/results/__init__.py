"""A result class for each command, which turns an analysis into tables and sentences."""
