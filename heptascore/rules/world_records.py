"""Compare a mark with the world record of its event."""

from heptascore.rules.contests import find_official_table
from heptascore.rules.events import Event
from heptascore.rules.marks import Mark
from heptascore.rules.resources import load_rule_data


def is_beyond_world_record(event: Event, mark: Mark) -> bool:
    """Return whether `mark`, after any age factor, is better than the record. False without an official table."""
    table = find_official_table(event)
    if table is None:
        return False
    record_hundredths: int = round(100 * load_rule_data("world_records")[table][event.table_event.code])
    return event.direction * (mark.scored_hundredths - record_hundredths) > 0
