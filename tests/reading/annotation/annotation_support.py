"""A small competition whose winner's row can be annotated, and a summary of its outcome."""

import io

import heptascore

HEADER = "athlete,club,100mH,HJ,SP,200m,LJ,JT,800m"
# Their totals are 6502, 5924 and 5347. In the printed tables, the winner's 200m scores 971 and her 800m 994.
WINNER_MARKS = "13.60,1.80,14.80,24.10,6.20,45.00,2:08.02"
SECOND_MARKS = "14.05,1.77,13.12,25.03,5.86,41.66,2:15.40"
THIRD_MARKS = "14.42,1.65,11.90,25.55,5.61,35.04,2:19.00"
# As hand times, these score 35 less in the 100mH and 23 less in the 200m.
WINNER_TENTHS = "13.6,1.80,14.80,24.1,6.20,45.00,2:08.0"
RECORD_MARKS = "12.90,1.92,15.50,23.20,6.70,52.10,2:05.10"

UNCHANGED = [(1, 6502, "ok"), (2, 5924, "ok"), (3, 5347, "ok")]
WITHOUT_WINNER = [(1, 5924, "ok"), (2, 5347, "ok")]
GUEST = [*WITHOUT_WINNER, (0, 6502, "guest")]
DISQUALIFIED = [*WITHOUT_WINNER, (0, 6502, "disqualified")]
DQ_IN_200M = [(1, 5924, "ok"), (2, 6502 - 971, "ok"), (3, 5347, "ok")]


def format_meet(name="Ana Ruiz", club="Oslo", note="", footer="", marks=WINNER_MARKS, heading="notes"):
    return (
        f'{HEADER},{heading}\n"{name}","{club}",{marks},"{note}"\n'
        f"Mia Berg,York,{SECOND_MARKS},\nIda Holm,York,{THIRD_MARKS},\n{footer}\n"
    )


def score_text(text, **options):
    return heptascore.score(io.StringIO(text), **options)


def get_outcome(text, **options):
    """Return the place or 0, the total and the status of each row."""
    table = score_text(text, **options)
    return list(zip(table["place"].fillna(0), table["total"].fillna(0), table["status"], strict=True))
