"""Format the typed values of workbooks, data frames and callers as cell text."""

import datetime
from typing import Any, cast

# A spreadsheet stores a time without a date as a datetime on its epoch, which is one of these days.
_SPREADSHEET_EPOCHS = ("1899-12-30", "1899-12-31", "1900-01-01", "1904-01-01")


def format_cell_value(value: object) -> str:
    """Return the text that a user would type to enter `value`. A missing value gives an empty string."""
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, float | datetime.datetime) and value != value:  # NaN, or pandas's NaT
        return ""
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0")
    # NumPy's time types are detected by name, so that `heptascore.points` does not import NumPy.
    type_name = type(value).__name__
    if type_name in ("timedelta64", "datetime64"):
        return format_cell_value(cast(Any, value).astype(f"{type_name}[us]").item())
    if isinstance(value, datetime.timedelta) and value >= datetime.timedelta():
        return _format_duration(value)
    if isinstance(value, datetime.datetime) and str(value.date()) in _SPREADSHEET_EPOCHS:
        return str(value.time())
    return "" if value is None else str(value)


def _format_duration(duration: datetime.timedelta) -> str:
    """Return `duration` as H:MM:SS, with microseconds unless they are zero."""
    total_minutes, seconds = divmod(round(duration.total_seconds(), 6), 60)
    hours, minutes = divmod(total_minutes, 60)
    return f"{hours:.0f}:{minutes:02.0f}:{seconds:09.6f}".removesuffix(".000000")
