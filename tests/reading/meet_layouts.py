"""Random meets, rendered as a table for each event and as free text, with and without damage.

`python tests/reading/meet_layouts.py COUNT` reads that many of each, and counts the outcomes.
"""

import html
import io
import random
import re
import sys
import warnings
from collections import Counter
from typing import NamedTuple

import openpyxl
from hytek_fixtures import CONTESTS, Result, generate_result

import heptascore

GIVEN_NAMES = ["Wren", "Odette", "Calla", "Zoë", "Li", "Mary-Jo"]
FAMILY_NAMES = ["Brisk", "O'Neil", "van der Dunmore", "Halloway", "Rask", "Lindqvar", "Norrin", "Thorle", "Ba"]
CLUBS = ["Oakmere Academy", "Fenwick", "Harlow Bay A&M", "TV 1860 Fenmoor"]
COUNTRIES = ["GER", "USA", "NED", "CAN"]
WITHDRAWAL_PROBABILITY = 0.12
NOT_STARTED = Result("DNS", 0)


class Athlete(NamedTuple):
    name: str
    bib: int
    club: str
    country: str
    results: list[Result]  # an athlete who withdraws has fewer than the contest
    total: int
    place: int | None = None


class Competition(NamedTuple):
    title: str
    events: list
    athletes: list[Athlete]  # the finishers in order, and then the others


def generate_meet(rng, athlete_count=None):
    """Return one or two competitions, each with at least two finishers."""
    keys = rng.sample(list(CONTESTS), rng.randint(1, 2))
    names = [f"{given} {family}" for given in GIVEN_NAMES for family in FAMILY_NAMES]
    if athlete_count:
        names = [f"{rng.choice(GIVEN_NAMES)} {encode_as_word(index)}" for index in range(2 * athlete_count)]
    rng.shuffle(names)
    meet = []
    for sex, contest in keys:
        events = CONTESTS[sex, contest]
        athletes = []
        for index in range(athlete_count or rng.randint(2, 9)):
            has_withdrawn = index > 1 and rng.random() < WITHDRAWAL_PROBABILITY
            event_count = rng.randrange(1, len(events)) if has_withdrawn else len(events)
            results = [generate_result(rng, event) for event in events[:event_count]]
            total = sum(result.points for result in results)
            name = names.pop()
            athletes.append(Athlete(name, 101 + len(names), rng.choice(CLUBS), rng.choice(COUNTRIES), results, total))
        finishers = sorted(
            (each for each in athletes if len(each.results) == len(events)), key=lambda each: -each.total
        )
        totals = [athlete.total for athlete in finishers]
        placed = [athlete._replace(place=totals.index(athlete.total) + 1) for athlete in finishers]
        others = [athlete for athlete in athletes if athlete not in finishers]
        meet.append(Competition(f"{sex}'s {contest}", events, placed + others))
    return meet


def encode_as_word(number):
    return "".join("aeiou"[int(digit) % 5] + "kl"[int(digit) // 5] for digit in f"{number:05}").title()


def build_event_tables(rng, competition):
    """Return the heading and the rows of each table: events in heats or whole, standings, and a final list."""
    has_bibs = rng.random() < 0.5
    has_points = rng.random() < 0.7
    has_running_standings = rng.random() < 0.4
    lists_non_starters = rng.random() < 0.5

    def format_identity(athlete):
        given, family = athlete.name.split(" ", 1)
        name = athlete.name if rng.random() < 0.8 else f"{family.upper()}, {given}"
        return [*([str(athlete.bib)] if has_bibs else []), name, athlete.club]

    identity_header = ["Rank", *(["Bib"] if has_bibs else []), "Athlete", "Club"]
    tables = []
    for index, event in enumerate(competition.events):
        starters = [each for each in competition.athletes if lists_non_starters or index < len(each.results)]
        rng.shuffle(starters)
        heat_count = rng.choice([1, 1, 2])
        for heat in range(heat_count):
            rows = [[*identity_header, "Result", *(["Points"] if has_points else []), "Notes"]]
            for rank, athlete in enumerate(starters[heat::heat_count], 1):
                result = athlete.results[index] if index < len(athlete.results) else NOT_STARTED
                points = [str(result.points)] if has_points else []
                rows.append([str(rank), *format_identity(athlete), result.mark, *points, rng.choice(["", "", "PB"])])
            tables.append((event.hytek_name + (f" Heat {heat + 1}" if heat_count > 1 else ""), rows))
        if has_running_standings and index + 1 < len(competition.events):
            rows = [[*identity_header, "Points"]]
            for rank, athlete in enumerate(competition.athletes, 1):
                total = sum(result.points for result in athlete.results[: index + 1])
                rows.append([str(rank), *format_identity(athlete), str(total)])
            tables.append((f"Standings after {index + 1} events", rows))

    final_rows = [[*identity_header, "Total"]]
    for athlete in competition.athletes:
        if athlete.place or lists_non_starters:
            total = str(athlete.total) if athlete.place else "DNF"
            final_rows.append([str(athlete.place or ""), *format_identity(athlete), total])
    tables.insert(rng.choice([0, len(tables)]), ("Final standings", final_rows))
    return tables


def build_open_event(meet):
    """Return a long jump that has one athlete of the meet."""
    names = [meet[0].athletes[0].name, "Edda Quill", "Lise Harn"]
    rows = [[str(rank), name, "Fenwick", f"6.0{9 - rank}"] for rank, name in enumerate(names, 1)]
    return "Long Jump", [["Rank", "Athlete", "Club", "Result"], *rows]


def format_html_table(heading, rows):
    html_rows = "\n".join("<tr><td>" + "<td>".join(map(html.escape, row)) for row in rows)
    return f"<h3>{heading}</h3><table>\n{html_rows}\n</table>"


def render_event_page(rng, meet):
    parts = [
        "<!doctype html><h1>Lakeshore Opener</h1>",
        "<h2>Other events</h2>",
        format_html_table(*build_open_event(meet)),
    ]
    for competition in meet:
        parts.append(f"<h2>{competition.title}</h2>")
        parts += [format_html_table(heading, rows) for heading, rows in build_event_tables(rng, competition)]
    return "\n".join(parts)


def render_event_blocks(rng, meet):
    """Return tab-separated text with a title above each table, as a browser copies such a page."""
    lines = ["Lakeshore Opener"]
    for competition in meet:
        lines += ["", competition.title]
        for heading, rows in build_event_tables(rng, competition):
            lines += [heading, *map("\t".join, rows), ""]
    return "\n".join(lines)


def render_event_sheets(rng, meet):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Lakeshore Opener"])
    for competition in meet:
        for heading, rows in build_event_tables(rng, competition):
            sheet = workbook.create_sheet(f"{competition.title[0]} {heading}"[:31])
            for row in rows:
                sheet.append(row)
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()


def format_news_record(athlete, marks):
    place = f"{athlete.place}. " if athlete.place else ""
    total = athlete.total if athlete.place else "DNF"
    return f"{place}{athlete.name} ({athlete.country}) {total} ({', '.join(marks)})"


def format_spaced_record(athlete, marks):
    total = str(athlete.total) if athlete.place else "DNF"
    return " ".join([str(athlete.place or ""), athlete.name, athlete.country, *marks, total]).strip()


def format_browser_record(athlete, marks):
    cells = [f"{result.points}\n{mark}" for result, mark in zip(athlete.results, marks, strict=False)]
    total = str(athlete.total) if athlete.place else "DNF"
    return "\t".join([str(athlete.place or ""), athlete.name, f" {athlete.club}", *cells, *marks[len(cells) :], total])


def format_stacked_record(athlete, marks):
    """Return a line of details, and lines of marks, points and running totals, with decimal commas."""
    points = [result.points for result in athlete.results]
    running_totals = [f"{sum(points[:count]):,}".replace(",", ".") for count in range(1, len(points) + 1)]
    total = running_totals[-1] if athlete.place else "aufg."
    lines = [
        [str(athlete.place or ""), str(athlete.bib), athlete.name, "2004", athlete.country, athlete.club, total],
        ["", *(mark.replace(".", ",") for mark in marks)],
        ["", "(+0,6)"],
        ["", *map(str, points)],
        ["", *running_totals],
    ]
    return "\n".join("    ".join(cells) for cells in lines)


def render_free_text(rng, meet):
    format_record = rng.choice([format_news_record, format_spaced_record, format_browser_record, format_stacked_record])
    lines = ["Lakeshore Opener, 14.06.2025"]
    if rng.random() < 0.5:
        lines += ["Women's Long Jump", "1 Edda Quill Fenwick 6.08 (+0.3)", "5.90 x 6.08", "2 Lise Harn Fenwick 6.01"]
    for competition in meet:
        lines += ["", competition.title]
        shows_non_starts = rng.random() < 0.5
        for athlete in competition.athletes:
            marks = [result.mark.removesuffix("m") for result in athlete.results]
            if shows_non_starts:
                marks += ["DNS"] * (len(competition.events) - len(marks))
            lines.append(format_record(athlete, marks))
    if rng.random() < 0.5:
        lines += ["", "Men's 200 Meters", "1 Corm Allaby Fenwick 21.90", "2 Rus Tennick Fenwick 22.15"]
    return "\n".join(lines) + "\n"


def corrupt_text(rng, text):
    """Return `text` with one mark changed, deleted or repeated, or one name misspelt, or one line of marks lost."""
    marks = list(re.finditer(r"(?<![\d.,])\d[\d:]*[.,]\d\d(?![\d.])", text))
    match = rng.choice(marks)
    before = text[: match.start()]
    after = text[match.end() :]
    other_digit = str((int(match[0][-2]) + rng.randint(1, 9)) % 10)
    line_start = before.rfind("\n") + 1
    return rng.choice(
        [
            before + match[0][:-2] + other_digit + match[0][-1] + after,
            before + after,
            f"{before}{match[0]} {match[0]}{after}",
            before[:line_start] + before[line_start:].replace("a", "e", 1) + match[0] + after,
            before[:line_start] + after.partition("\n")[2],
        ]
    )


def get_expected_outcome(meet):
    """Return the finishers' totals in each competition, and the number of athletes."""
    totals = [[athlete.total for athlete in each.athletes if athlete.place] for each in meet]
    return totals, sum(len(competition.athletes) for competition in meet)


def read_outcome(content):
    """Return the same as `get_expected_outcome`, and the scores; or None if `content` is refused."""
    try:
        scores = heptascore.score(io.BytesIO(content if isinstance(content, bytes) else content.encode()))
    except heptascore.HeptascoreError:
        return None, None
    groups = scores.groupby("group", sort=False) if "group" in scores else [("", scores)]
    return ([rows["total"][rows["place"].notna()].tolist() for _, rows in groups], len(scores)), scores


def classify_outcome(render, seed, *, is_damaged):
    """Return "right", "refused", "wrong", or "reported" for a notice that names the damage."""
    rng = random.Random(seed)
    meet = generate_meet(rng)
    content = render(rng, meet)
    outcome, scores = read_outcome(corrupt_text(rng, content) if is_damaged else content)
    if outcome is None:
        return "refused"
    expected = get_expected_outcome(meet)
    if outcome == expected:
        return "right"
    # A list that has lost its last finisher, or an athlete without a place, is a valid list.
    is_prefix = all(actual in (totals, totals[:-1]) for actual, totals in zip(outcome[0], expected[0], strict=False))
    if is_damaged and is_prefix and outcome[1] == expected[1] - 1:
        return "right"
    is_reported = re.search("own total differs|no finish for", " ".join(scores.attrs["notices"]))
    return "reported" if is_damaged and is_reported else "wrong"


RENDERERS = [render_event_page, render_event_blocks, render_event_sheets, render_free_text]

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for renderer in RENDERERS:
        for damage in [False] if renderer is render_event_sheets else [False, True]:
            outcomes = {seed: classify_outcome(renderer, seed, is_damaged=damage) for seed in range(int(sys.argv[1]))}
            seeds = [seed for seed, each in outcomes.items() if each == "wrong" or (each != "right" and not damage)]
            print(renderer.__name__, "damaged" * damage, dict(Counter(outcomes.values())), seeds[:12])
