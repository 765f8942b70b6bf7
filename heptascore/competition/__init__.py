"""The model of a competition: athletes, marks, statuses and standings. It knows no file."""
