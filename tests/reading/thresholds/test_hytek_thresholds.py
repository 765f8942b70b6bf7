"""Thresholds in the reading of Hy-Tek printouts."""

import pytest
from threshold_support import describe_outcome

from heptascore.reading.formats.hytek import read_hytek_printout
from heptascore.reading.formats.hytek.titles import parse_title

NAMES = ["Ruiz, Ana", "Berg, Mia", "Holm, Ida", "Lind, Eva"]
OTHER_NAMES = ["Rask, Wren", "Thorle, Calla"]
RESULTS_BY_EVENT = {
    "100 Meter Hurdles": [("13.60", 1036), ("14.05", 971), ("14.42", 920), ("16.10", 702)],
    "High Jump": [("2.01m", 1251), ("1.77m", 941), ("1.71m", 867), ("1.65m", 795)],
    "Shot Put": [("14.80m", 848), ("13.12m", 735), ("12.35m", 684), ("11.90m", 654)],
}
HURDLES_OUTCOME = "Totals: 1036, 971, 920, 702."


def format_section(event, names, clubs=("Fenwick",) * 4):
    separator = "=" * 70
    header = f"    {'Name':<24}{'School':<24}Finals  Points"
    lines = [f"Heptathlon: Women {event}", separator, header, separator]
    for index, (mark, points) in enumerate(RESULTS_BY_EVENT[event]):
        lines.append(f"{index + 1:>3} {names[index]:<24}{clubs[index]:<24}{mark:>6}{points:>8}")
    return "\n".join(lines) + "\n\n"


def format_summary(names, event_count):
    def format_line(prefix, cells):
        return prefix.ljust(40) + "".join(cell.rjust(9) for cell in cells[:event_count])

    lines = ["  Women Heptathlon", format_line("Points".rjust(40), ["100H", "HJ", "SP"])]
    for index, name in enumerate(names):
        results = [event_results[index] for event_results in RESULTS_BY_EVENT.values()]
        total = sum(points for _, points in results[:event_count])
        lines.append(format_line(f"{index + 1:>4} {name}", [mark for mark, _ in results]))
        lines.append("     Fenwick")
        lines.append(format_line(f"{total:>40}", [f"({points})" for _, points in results]))
    return "\n".join(lines) + "\n\n"


def read_tables(text):
    return read_hytek_printout("printout", text.encode()) or []


@pytest.mark.parametrize(("end_offset", "expected_table_count"), [(200_000, 1), (200_001, 0)])
def test_printout_signature_ends_within_200000_bytes(end_offset, expected_table_count):
    section = "\n" + format_section("100 Meter Hurdles", NAMES)
    padding = "-" * (end_offset - section.index("Finals") - len("Finals"))
    assert len(read_tables(padding + section)) == expected_table_count


@pytest.mark.parametrize(("line_count", "expected"), [(7, HURDLES_OUTCOME), (8, "has no result")])
def test_page_header_has_at_most_7_lines(line_count, expected):
    page_header = "Hy-Tek's MEET MANAGER\n 12 Stadium Road\n" + "\n" * (line_count - 3) + "Results\n"
    assert expected in describe_outcome(format_section("100 Meter Hurdles", NAMES) + page_header)


@pytest.mark.parametrize(("line_number", "expected_title"), [(14, "Spring Open - 4/9/2015"), (15, "")])
def test_meet_title_is_within_14_lines(line_number, expected_title):
    preamble = "\n" * (line_number - 1) + "Spring Open - 4/9/2015\n"
    [table] = read_tables(preamble + format_section("100 Meter Hurdles", NAMES))
    assert table.meet_title == expected_title


@pytest.mark.parametrize(("shared_count", "expected"), [(3, "may be one athlete"), (2, "no column for 100mH")])
def test_sections_of_one_contest_share_most_athletes(shared_count, expected):
    jumpers = NAMES[:shared_count] + OTHER_NAMES
    text = format_section("100 Meter Hurdles", NAMES) + format_section("High Jump", jumpers)
    assert expected in describe_outcome(text)


@pytest.mark.parametrize(("shared_count", "expected_table_count"), [(3, 1), (2, 2)])
def test_summary_replaces_sections_that_share_most_name_words(shared_count, expected_table_count):
    respelt_names = ["Ruis, Anna", "Bergh, Mya", "Holme, Idah", "Lindh, Eve"]
    summary_names = NAMES[:shared_count] + respelt_names[shared_count:]
    text = format_summary(summary_names, 3) + format_section("100 Meter Hurdles", NAMES)
    assert len(read_tables(text)) == expected_table_count


@pytest.mark.parametrize(("name_width", "expected"), [(14, "Scored 4 rows."), (13, "may be one athlete")])
def test_truncated_name_has_at_least_14_characters(name_width, expected):
    name = "Halloway, Josephine"
    hurdles = format_section("100 Meter Hurdles", [name, *NAMES[1:]])
    high_jump = format_section("High Jump", [name[:name_width], *NAMES[1:]])
    assert expected in describe_outcome(hurdles + high_jump)


@pytest.mark.parametrize(("club_width", "expected"), [(8, "Scored 4 rows."), (7, "may be one athlete")])
def test_truncated_club_of_a_namesake_has_at_least_8_characters(club_width, expected):
    names = ["Ruiz, Ana", "Ruiz, Ana", "Holm, Ida", "Lind, Eva"]
    other_clubs = ["Fenwick"] * 3
    hurdles = format_section("100 Meter Hurdles", names, ["Pinecrest State", *other_clubs])
    high_jump = format_section("High Jump", names, ["Pinecrest State"[:club_width], *other_clubs])
    assert expected in describe_outcome(hurdles + high_jump)


def test_place_may_end_2_characters_into_the_name_column():
    section = format_section("100 Meter Hurdles", NAMES).replace("  2 Berg, Mia   ", "     2 Berg, Mia")
    assert HURDLES_OUTCOME in describe_outcome(section)
    assert "not aligned with the header" in describe_outcome(section.replace("     2 Berg", "      2 Berg"))


@pytest.mark.parametrize(("event_count", "expected"), [(3, "Totals: 3135, 2647, 2471, 2151."), (2, "Error:")])
def test_summary_has_at_least_3_events(event_count, expected):
    assert expected in describe_outcome(format_summary(NAMES, event_count))


@pytest.mark.parametrize(("word_count", "is_title"), [(20, True), (21, False)])
def test_title_has_at_most_20_words(word_count, is_title):
    line = "Women Heptathlon" + " word" * (word_count - 2)
    assert (parse_title(line) is not None) == is_title


@pytest.mark.parametrize(
    ("event", "expected_name"),
    [("Shot Put 4 kg", "Women Heptathlon"), ("Shot Put 4 kg Final", "Women Final Heptathlon")],
)
def test_event_in_a_title_has_at_most_4_words(event, expected_name):
    title = parse_title(f"Women Heptathlon {event}")
    assert (title.event_code, title.name) == ("SP", expected_name)
