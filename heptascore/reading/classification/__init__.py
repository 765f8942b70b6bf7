"""Stage 2: decide what each column and each row is. The entry point is `classifier.classify_table`."""
