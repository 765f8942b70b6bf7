"""The input sizes and the arguments that the benchmarks share."""

SMALL_ROW_COUNT = 25
MEDIUM_ROW_COUNT = 10_000
LARGE_ROW_COUNT = 100_000
MAX_ROW_COUNT = 1_000_000
DEFAULT_REPEAT_COUNT = 3
ATHLETE_NAME = "Athlete 7"
TARGET_TOTAL = 7000
ARCHIVE_MEET_COUNT = 2000
ARCHIVE_FIELD_SIZE = 10
EXTENSIONS = ("csv", "tsv", "json", "txt", "md", "tex", "html", "xlsx")
