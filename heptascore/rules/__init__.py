"""Events, contests, marks and the scoring formula. Only the standard library is imported, for a fast start-up."""
