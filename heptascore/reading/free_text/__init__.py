"""Read text that is not a table, in which each name is followed by marks whose points add up to a printed total.

A series is a run of marks and statuses. It is confirmed if its points match a printed number. A record is a series
with its athlete's name, place and other details.

`competitions.read_free_text` is the entry point. It calls `tokens`, `series`, `records` and `record_checks`, in order.
"""
