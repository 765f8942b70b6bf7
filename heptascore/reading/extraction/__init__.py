"""Stage 4: reduce either layout to one row for each athlete. The entry point is `extractor.extract_results`."""
