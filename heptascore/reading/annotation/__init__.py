"""Read what a table's text says beside its marks: guests, records, bests, hand timing and statuses."""
