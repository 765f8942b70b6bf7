"""Random meets, rendered as Hy-Tek printouts and HTML pages.

Points are computed from the published coefficients, independently of the package. Tests use specific seeds, so the
order of the calls to `rng` must not change.
"""

import html
import math
import random
from typing import NamedTuple


class Event(NamedTuple):
    code: str
    hytek_name: str
    coefficient: float
    baseline: float
    exponent: float
    min_mark: float
    max_mark: float


class Result(NamedTuple):
    mark: str
    points: int


class Athlete(NamedTuple):
    name: str
    school: str
    results: list[Result]
    total: int


HEPTATHLON = [
    Event("100H", "100 Meter Hurdles", 9.23076, 26.7, 1.835, 13.2, 18),
    Event("HJ", "High Jump", 1.84523, 75, 1.348, 1.35, 1.85),
    Event("SP", "Shot Put", 56.0211, 1.5, 1.05, 8, 14),
    Event("200", "200 Meter Dash", 4.99087, 42.5, 1.81, 24, 29),
    Event("LJ", "Long Jump", 0.188807, 210, 1.41, 4.4, 6.3),
    Event("JT", "Javelin Throw", 15.9803, 3.8, 1.04, 22, 48),
    Event("800", "800 Meter Run", 0.11193, 254, 1.88, 130, 170),
]
DECATHLON = [
    Event("100", "100 Meter Dash", 25.4347, 18, 1.81, 10.6, 12.5),
    Event("LJ", "Long Jump", 0.14354, 220, 1.4, 5.6, 7.5),
    Event("SP", "Shot Put", 51.39, 1.5, 1.05, 9.5, 15),
    Event("HJ", "High Jump", 0.8465, 75, 1.42, 1.6, 2.05),
    Event("400", "400 Meter Dash", 1.53775, 82, 1.81, 48, 57),
    Event("110H", "110 Meter Hurdles", 5.74352, 28.5, 1.92, 14.2, 18),
    Event("DT", "Discus Throw", 12.91, 4, 1.1, 28, 46),
    Event("PV", "Pole Vault", 0.2797, 100, 1.35, 3, 5),
    Event("JT", "Javelin Throw", 10.14, 7, 1.08, 35, 62),
    Event("1500", "1500 Meter Run", 0.03768, 480, 1.85, 260, 320),
]
CONTESTS = {("Women", "Heptathlon"): HEPTATHLON, ("Men", "Decathlon"): DECATHLON}
GIVEN_NAMES = ["Wren", "Odette", "Calla", "Zoë", "Ash", "Maximiliana-Josephine"]
FAMILY_NAMES = ["Brisk", "O'Neil", "van der Dunmore", "Halloway", "Rask", "Lindqvar", "Norrin", "Thorle"]
SCHOOLS = ["Oakmere Academy", "Fenwick", "Harlow Bay A&M", "St. Pinecrest State College"]
FAILURE_PROBABILITY = 0.04
SECTION_SEPARATOR = "=" * 70


def generate_result(rng, event):
    is_race = event.code[0].isdigit()
    if rng.random() < FAILURE_PROBABILITY:
        field_status = "NH" if event.code in ("HJ", "PV") else "FOUL"
        return Result("DNF" if is_race else field_status, 0)
    hundredths = rng.randint(round(event.min_mark * 100), round(event.max_mark * 100))
    if is_race:
        margin = event.baseline - hundredths / 100
    elif event.code in ("HJ", "PV", "LJ"):  # scored in centimetres
        margin = hundredths - event.baseline
    else:
        margin = hundredths / 100 - event.baseline
    return Result(format_mark(hundredths, is_race), math.floor(event.coefficient * margin**event.exponent))


def format_mark(hundredths, is_race):
    if not is_race:
        return f"{hundredths / 100:.2f}m"
    minutes, remainder = divmod(hundredths, 6000)
    return f"{minutes}:{remainder / 100:05.2f}" if minutes else f"{remainder / 100:.2f}"


def generate_meet(rng, athlete_count=None):
    """Return the athletes, best first, of one or two keys of `CONTESTS`. By default each contest has 2 to 8."""
    meet = {}
    for contest_key in rng.sample(list(CONTESTS), rng.randint(1, 2)):
        if athlete_count is None:
            family_names = rng.sample(FAMILY_NAMES, rng.randint(2, 8))
        else:
            family_names = map(encode_as_name, range(athlete_count))
        athletes = []
        for family_name in family_names:
            results = [generate_result(rng, event) for event in CONTESTS[contest_key]]
            name = f"{family_name}, {rng.choice(GIVEN_NAMES)}"
            athletes.append(Athlete(name, rng.choice(SCHOOLS), results, sum(result.points for result in results)))
        meet[contest_key] = sorted(athletes, key=lambda athlete: -athlete.total)
    return meet


def encode_as_name(number):
    """Return a unique five-letter name for `number`."""
    return "".join(chr(ord("k") + int(digit)) for digit in f"{number:05}").title()


def join_with_page_headers(rng, lines):
    """Return `lines` as text, divided into pages of a random length."""
    page_length = rng.randint(9, 60)
    licence = rng.choice(["Lakeshore Track", "Licensed to Lakeshore Timing\n"])
    output_lines = []
    for page_number, start in enumerate(range(0, len(lines), page_length), 1):
        output_lines += [
            f"\f{licence}     Hy-Tek's MEET MANAGER  4/10/2015  Page {page_number}",
            "         Lakeshore Opener - 4/9/2015 to 4/10/2015",
            "                 Results",
            *lines[start : start + page_length],
        ]
    return "\n".join(output_lines) + "\n"


def render_summary(rng, meet):
    """Return `meet` in Hy-Tek's summary layout."""
    prefix_width = rng.randint(48, 54)
    column_width = rng.randint(8, 11)

    def format_line(prefix, cells):
        return prefix.ljust(prefix_width) + "".join(cell.rjust(column_width) for cell in cells)

    lines = []
    for (sex, contest), athletes in meet.items():
        event_codes = [event.code for event in CONTESTS[sex, contest]]
        lines += ["", f"  {sex} {contest}", format_line("Points".rjust(prefix_width), event_codes), "    " + "-" * 60]
        for place, athlete in enumerate(athletes, 1):
            marks = ["" if result.mark == "NH" and rng.random() < 0.5 else result.mark for result in athlete.results]
            imperial_marks = ["17-05.5" if mark.endswith("m") else "" for mark in marks]
            points = [f"({result.points})" for result in athlete.results]
            bib = rng.choice(["", " #12"])
            lines += [
                format_line(f"{place:>4} {athlete.name}{bib}", marks),
                format_line(f"     {athlete.school}", imperial_marks),
                format_line(f"     SO Team Points: 8{athlete.total:>{prefix_width - 22}}", points),
                " " * prefix_width + "-" * 40,
            ]
    return join_with_page_headers(rng, lines)


def render_sections(rng, meet):
    """Return `meet` with a section for each event in random order, after the section of an open event."""
    open_entries = [("Brisk, Wren", "Fenwick", Result("11.02m", 10))]
    sections = [render_section(rng, "Event 2  Women Shot Put", open_entries, has_points=True)]
    for (sex, contest), athletes in meet.items():
        total_entries = [(athlete.name, athlete.school, Result(str(athlete.total), 1)) for athlete in athletes]
        contest_sections = [render_section(rng, f"Event 3  {sex} {contest}", total_entries, has_points=False)]
        title_prefix = rng.choice(["", "Event 35  "])
        title_suffix = rng.choice(["", f" {contest}"])
        for index, event in enumerate(CONTESTS[sex, contest]):
            title = f"{title_prefix}{contest}: #{index + 1} {sex} {event.hytek_name}{title_suffix}"
            entries = [(athlete.name, athlete.school, athlete.results[index]) for athlete in athletes]
            contest_sections.append(render_section(rng, title, entries, has_points=True))
        sections += rng.sample(contest_sections, len(contest_sections))
    return join_with_page_headers(rng, [line for section in sections for line in section])


def render_section(rng, title, entries, *, has_points):
    """Return the lines of a section. Each of `entries` is a name, a school and a `Result`, unplaced if it scores 0."""
    name_width = rng.randint(20, 28)
    school_width = rng.randint(12, 22)
    has_seed_column = rng.random() < 0.3
    header = f"    {'Name':<{name_width}} Year {'School':<{school_width}}"
    if has_seed_column:
        header += "Seed".rjust(9)
    header += "Finals".rjust(10)
    if has_points:
        header += "Points".rjust(18)
    lines = ["", title, SECTION_SEPARATOR, header, SECTION_SEPARATOR]
    for place, (name, school, (mark, points)) in enumerate(entries, 1):
        is_field_mark = mark.endswith("m")
        line = f"{place if points else '--':>3} {name[:name_width]:<{name_width}}   SO "
        line += school[:school_width].ljust(school_width)
        if has_seed_column:
            line += (mark if rng.random() < 0.5 else "").rjust(9)
        line += mark.rjust(10)
        if has_points:
            imperial_mark = "17-05.00" if is_field_mark else ""
            line += f"{imperial_mark:>11}{points or '':>7}"
        lines.append(line)
        if is_field_mark:
            lines.append(f"      4.10m  FOUL  {mark}")
    return lines


def render_page(rng, meet):
    """Return `meet` as an HTML page that also has a timetable, hidden sort keys and footnote markers."""
    lines = ["<!doctype html><table><tr><th>Time<th>Event<tr><td>10:00<td>High jump</table>"]
    for (sex, contest), athletes in meet.items():
        points_layout = rng.choice(["absent", "second row", "same cell"])
        headings = ["Rank", "Athlete", *(event.code for event in CONTESTS[sex, contest]), "Total"]
        header_cells = "".join(f"<th>{heading}</th>" for heading in headings)
        lines.append(f"<h2>{sex}</h2><h3>{contest}</h3><table><tr>{header_cells}")
        for place, athlete in enumerate(athletes, 1):
            cell_tag = '<td rowspan="2">' if points_layout == "second row" else "<td>"
            row = f'<tr>{cell_tag}<span style="display: none">{place:02} !</span>{place}'
            row += f"{cell_tag}<a href='x'>{html.escape(athlete.name)}</a>"
            for result in athlete.results:
                points_prefix = f"{result.points}<br>" if points_layout == "same cell" else ""
                row += f"<td>{points_prefix}{result.mark}<sup>[1]</sup>"
            lines.append(f"{row}{cell_tag}{athlete.total}")
            if points_layout == "second row":
                lines.append("<tr>" + "".join(f"<td>{result.points}" for result in athlete.results))
        lines.append("</table>")
    return "\n".join(lines)


def corrupt_random_line(rng, text):
    """Return `text` with one line of marks shifted, shortened, truncated or given an extra digit."""
    lines = text.split("\n")
    line_index = rng.choice([index for index, line in enumerate(lines) if "." in line[30:] and "Hy-Tek" not in line])
    line = lines[line_index]
    offset = rng.randrange(30, len(line))
    suffix = line[offset:]
    lines[line_index] = line[:offset] + rng.choice([" " * 9 + suffix, suffix[9:], "7" + suffix, ""])
    return "\n".join(lines)


def generate_seeded_meet(seed):
    """Return a random number generator for `seed`, and the meet that it generated."""
    rng = random.Random(seed)
    return rng, generate_meet(rng)
