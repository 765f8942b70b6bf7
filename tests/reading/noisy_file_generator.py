"""Generate random results files in random layouts with noise, and compute their totals without the package.

`python tests/reading/noisy_file_generator.py FILE_COUNT [MEET_COUNT]` reads that many files, and counts the outcomes.
"""

import csv
import io
import random
import sys
import warnings
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import ROUND_FLOOR, Decimal
from statistics import mean, median
from typing import NamedTuple

from annotation_noise import AnnotationNoise

import heptascore

# For each event: a, b and c from the IAAF Scoring Tables for Combined Events, a typical mark, and other headings.
WOMEN = {
    "100mH": ("9.23076 26.7 1.835", 14.6, "100m Hurdles|100H|100 m Hürden"),
    "60mH": ("20.0479 17 1.835", 9.0, "60m Hurdles|60H"),
    "HJ": ("1.84523 75 1.348", 1.65, "High Jump|Hoch"),
    "SP": ("56.0211 1.5 1.05", 11.8, "Shot Put|Kugel|Poids"),
    "200m": ("4.99087 42.5 1.81", 25.8, "200 m|200"),
    "LJ": ("0.188807 210 1.41", 5.6, "Long Jump|Weit"),
    "JT": ("15.9803 3.8 1.04", 37, "Javelin|Speer"),
    "800m": ("0.11193 254 1.88", 145, "800 m|800"),
}
MEN = {
    "100m": ("25.4347 18 1.81", 11.3, "100 m|100"),
    "LJ": ("0.14354 220 1.40", 6.8, "Long Jump|Longueur"),
    "SP": ("51.39 1.5 1.05", 13, "Shot Put|Peso"),
    "HJ": ("0.8465 75 1.42", 1.9, "High Jump|Altura"),
    "400m": ("1.53775 82 1.81", 51, "400 m"),
    "110mH": ("5.74352 28.5 1.92", 15.3, "110m Hurdles|110H"),
    "DT": ("12.91 4 1.1", 39, "Discus|Diskus"),
    "PV": ("0.2797 100 1.35", 4.3, "Pole Vault|Stab"),
    "JT": ("10.14 7 1.08", 53, "Javelin|Jabalina"),
    "1500m": ("0.03768 480 1.85", 285, "1500 m"),
}
CONTESTS = [
    (WOMEN, "100mH HJ SP 200m LJ JT 800m", "F"),
    (WOMEN, "100mH HJ SP LJ 800m", "F"),
    (WOMEN, "60mH HJ SP LJ 800m", "F"),
    (MEN, "100m LJ SP HJ 400m 110mH DT PV JT 1500m", "M"),
]
EVENTS_WITH_ATTEMPTS = ("SP", "LJ", "JT", "DT")
HAND_CORRECTIONS = {"60mH": 24, "100m": 24, "100mH": 24, "110mH": 24, "200m": 24, "400m": 14}
EVENTS_WITH_WIND = ("100mH", "110mH", "100m", "200m", "LJ")
NAMES = ["Ana", "Max", "Min Li", "Dee Mean", "Sum", "Long", "Jo Best", "Zoë O’Neil", "Bo Ek", "Ida", "Sims", "Al Day"]
SUMMARIES = {"Avg": mean, "Average": mean, "Ø": mean, "Gem.": mean, "Field mean": mean, "Median": median, "Max": max}
FEATURES = ("bests", "points", "summary", "reordered", "repeated", "title", "total", "sex", "notes", "extra column")


def compute_points(table, code, hundredths):
    if hundredths is None:
        return 0
    a, b, c = map(Decimal, table[code][0].split())
    mark = Decimal(hundredths) / (1 if code in ("HJ", "PV", "LJ") else 100)
    margin = b - mark if code[0].isdigit() else mark - b
    return int((a * max(margin, Decimal(0)) ** c).to_integral(ROUND_FLOOR))


def format_mark(hundredths):
    if hundredths is None:
        return "x"
    if hundredths < 10_000:
        return f"{round(hundredths) / 100:.2f}"
    minutes, remainder = divmod(round(hundredths), 6000)
    return f"{minutes}:{remainder / 100:05.2f}"


@dataclass
class Athlete:
    name: str
    meet: str
    attempts: dict[str, list[int | None]]  # in hundredths, by event code; None is a foul
    texts: dict[str, str] = field(default_factory=dict)  # annotations and remarks, by column
    is_placed: bool = True
    disqualified_code: str = ""  # the race from which an annotation disqualifies her
    hand_timed_codes: tuple[str, ...] = ()

    def format_name(self):
        return self.name + self.texts.get("Name", "")

    def get_best_mark(self, code):
        return max(filter(None, self.attempts[code]), default=None)

    def format_result(self, code):
        return format_mark(self.get_best_mark(code)).replace("x", "NM")

    def format_attempts(self, code):
        return list(map(format_mark, self.attempts[code]))


class Column(NamedTuple):
    heading: str
    subheading: str
    format_cell: Callable[[Athlete], str]
    result_code: str = ""  # the event, if the column holds its results


class NoisyFile:
    """With a `meet_count`, the file has a Meet column, and the same names occur in different meets."""

    def __init__(self, seed, meet_count=None):
        self.random = random.Random(seed)
        self.table, codes, self.sex = self.random.choice(CONTESTS)
        self.codes = codes.split()
        self.headings = {code: self.random.choice([code, *self.table[code][2].split("|")]) for code in self.codes}
        self.features = {feature for feature in FEATURES if self.random.random() < 0.3}
        self.wind_side = self.random.choice([None, None, "before", "after"])
        self.has_meet_column = meet_count is not None
        self.meets = [self.generate_meet(f"Meet {index}") for index in range(meet_count or 1)]
        self.summary_row_count = 0
        is_long = self.random.random() < 0.25
        self.noise = AnnotationNoise(self.random, self.codes, self.meets, is_long=is_long)
        self.rows = self.build_long_rows() if is_long else self.build_wide_rows()
        self.rows += [[], *([footnote] for footnote in self.noise.footnotes)]
        self.delimiter = self.random.choice(",;\t")

    def generate_meet(self, meet):
        names = self.random.sample(NAMES, self.random.randint(2, 9))
        return [Athlete(name, meet, {code: self.generate_attempts(code) for code in self.codes}) for name in names]

    def generate_attempts(self, code):
        spread = 0.04 if code[0].isdigit() else 0.09
        marks = [round(100 * self.table[code][1] * self.random.uniform(1 - spread, 1 + spread)) for _ in range(3)]
        if code not in EVENTS_WITH_ATTEMPTS:
            return marks[:1]
        return [mark if self.random.random() > 0.2 else None for mark in marks]

    def compute_event_points(self, athlete, code):
        if code == athlete.disqualified_code:
            return 0
        correction = HAND_CORRECTIONS.get(code, 0) if code in athlete.hand_timed_codes else 0
        mark = athlete.get_best_mark(code)
        return compute_points(self.table, code, mark and mark + correction)

    def compute_total(self, athlete):
        return sum(self.compute_event_points(athlete, code) for code in self.codes)

    def format_personal_best(self, code):
        return format_mark(self.table[code][1] * 101)

    def build_mark_columns(self, code, style):
        """Return the columns of one event's marks, with their subheadings only."""
        result = Column("", "Mark", lambda athlete: athlete.format_result(code), code)
        if code not in EVENTS_WITH_ATTEMPTS or style == "best only":
            return [result]
        if style == "in a cell":
            return [Column("", "Mark", lambda athlete: " ".join(athlete.format_attempts(code)))]
        columns = []
        for index in range(3):
            subheading = "" if style == "unnamed" else str(index + 1)
            columns.append(Column("", subheading, lambda athlete, index=index: athlete.format_attempts(code)[index]))
        if style == "with best":
            columns.append(result._replace(subheading="Best"))
        return columns

    def build_event_columns(self, code, style, has_two_header_rows):
        columns = self.build_mark_columns(code, style)
        wind = Column("", "Wind", lambda _: f"{self.random.uniform(-2, 3):+.1f}")
        if code in EVENTS_WITH_WIND and self.wind_side == "after":
            columns.append(wind)
        if "points" in self.features:
            columns.append(Column("", "Pts", lambda athlete: str(self.compute_event_points(athlete, code))))
        if "bests" in self.features:
            personal_best = Column("", "PB", lambda _: self.format_personal_best(code))
            columns.insert(0 if has_two_header_rows else len(columns), personal_best)
        heading = self.headings[code]
        if not has_two_header_rows:
            headings = {"Mark": heading, "Wind": "Wind", "Pts": "Pts", "": ""}
            columns = [
                column._replace(
                    heading=headings.get(column.subheading, f"{heading} {column.subheading}"), subheading=""
                )
                for column in columns
            ]
        columns[0] = columns[0]._replace(heading=columns[0].heading or heading)
        if code in EVENTS_WITH_WIND and self.wind_side == "before":
            columns.insert(0, wind._replace(heading="Wind", subheading=""))
        return columns

    def build_columns(self, codes, style, has_two_header_rows):
        columns = [Column("Name", "", Athlete.format_name)]
        columns += [self.build_text_column(heading) for heading in self.noise.detail_headings]
        if self.has_meet_column:
            columns.append(Column("Meet", "", lambda athlete: athlete.meet))
        if "sex" in self.features:
            columns.append(Column("Sex", "", lambda _: self.sex))
        for code in codes:
            columns += self.build_event_columns(code, style, has_two_header_rows)
        if "total" in self.features:
            columns.append(Column("Total", "", lambda athlete: str(self.compute_total(athlete))))
        if "extra column" in self.features:
            heading = self.random.choice(["Age", "Reaction", "Diff", "Retake", "Height"])
            columns.append(Column(heading, "", lambda _: f"{self.random.uniform(11, 14):.2f}"))
        columns += [self.build_text_column(heading) for heading in self.noise.remark_headings]
        return columns

    def build_text_column(self, heading):
        return Column(heading, "", lambda athlete: athlete.texts.get(heading, ""))

    def build_summary_row(self, athletes, columns):
        names = [athlete.name for athlete in self.meets[0]] if not self.has_meet_column else NAMES
        label = self.random.choice([label for label in SUMMARIES if label not in names])
        row = [label]
        for column in columns[1:]:
            if column.result_code:
                marks = list(filter(None, (athlete.get_best_mark(column.result_code) for athlete in athletes)))
                row.append(format_mark(SUMMARIES[label](marks)) if marks else "")
            else:
                row.append(athletes[0].meet if column.heading == "Meet" else "")
        self.summary_row_count += 1
        return row

    def build_wide_rows(self):
        style = self.random.choice(["best only", "in a cell", "unnamed", "numbered", "with best"])
        if self.has_meet_column and "summary" in self.features:
            style = "best only"
        has_two_header_rows = style != "unnamed" and self.random.random() < 0.3
        repeats_header = bool({"reordered", "repeated"} & self.features)
        blocks = self.meets
        if repeats_header and not self.has_meet_column:
            [athletes] = self.meets
            split_index = self.random.randint(1, len(athletes) - 1)
            blocks = [athletes[:split_index], athletes[split_index:]]

        rows = [["County Championships"], []] if "title" in self.features else []
        for block_index, athletes in enumerate(blocks):
            if block_index == 0 or repeats_header:
                is_reordered = block_index > 0 and "reordered" in self.features
                codes = self.random.sample(self.codes, len(self.codes)) if is_reordered else self.codes
                columns = self.build_columns(codes, style, has_two_header_rows)
                rows.append([column.heading for column in columns])
                if has_two_header_rows:
                    rows.append([column.subheading for column in columns])
            rows += [[column.format_cell(each) for column in columns] for each in self.noise.add_other_rows(athletes)]
            can_have_summary = "summary" in self.features and style == "best only" and len(athletes) > 2
            if can_have_summary and (not self.has_meet_column or self.random.random() < 0.6):
                rows.append(self.build_summary_row(athletes, columns))
            rows += [[]] * self.random.randint(0, 2)
        if "notes" in self.features:
            rows += [[], ["† wind assisted"], ["Referee: A. Judge"]]
        return rows

    def build_long_records(self, athlete, style):
        records = []
        for code in self.codes:
            marks = athlete.format_attempts(code)
            if style == "best only":
                marks = [athlete.format_result(code)]
            elif style == "in a cell":
                marks = [" ".join(marks)]
            for number, mark in enumerate(marks, 1):
                personal_best = self.format_personal_best(code)
                records.append(
                    {"Event": self.headings[code], "Mark": mark, "Attempt": str(number), "PB": personal_best}
                )
        if "total" in self.features:
            records.append({"Event": "Total", "Mark": str(self.compute_total(athlete))})
        details = {heading: athlete.texts.get(heading, "") for heading in self.noise.detail_headings}
        records[0] |= {heading: athlete.texts.get(heading, "") for heading in self.noise.remark_headings}
        return [record | details | {"Athlete": athlete.format_name(), "Meet": athlete.meet} for record in records]

    def build_long_rows(self):
        style = self.random.choice(["best only", "in a cell", "rows", "numbered rows"])
        header = ["Athlete", *self.noise.detail_headings, "Event", "Mark", *self.noise.remark_headings]
        if style == "numbered rows":
            header.append("Attempt")
        if "bests" in self.features:
            header.append("PB")
        if self.has_meet_column:
            header.append("Meet")
        rows = [
            [record.get(heading, "") for heading in header]
            for athletes in self.meets
            for athlete in athletes
            for record in self.build_long_records(athlete, style)
        ]
        self.random.shuffle(rows)
        if "repeated" in self.features:
            rows.insert(len(rows) // 2, header)
        return [header, *rows]

    def format_text(self):
        rows = self.rows
        if self.delimiter == ";":
            rows = [[cell.replace(".", ",") if cell[-1:].isdigit() else cell for cell in row] for row in rows]
        file = io.StringIO()
        csv.writer(file, delimiter=self.delimiter).writerows(rows)
        return file.getvalue()


def classify_outcome(noisy_file):
    """Return "correct", "rejected" or "incorrect" for the package's totals and statuses for `noisy_file`."""
    options = {"by": "Meet"} if noisy_file.has_meet_column else {}
    try:
        table = heptascore.score(io.StringIO(noisy_file.format_text()), **options)
    except heptascore.HeptascoreError:
        return "rejected"
    meets = table["group"] if len(noisy_file.meets) > 1 else ["Meet 0"] * len(table)
    actual = Counter(zip(meets, table["athlete"], table["total"].fillna(-1), table["place"].notna(), strict=True))
    expected = Counter(
        (athlete.meet, athlete.format_name(), noisy_file.compute_total(athlete), athlete.is_placed)
        for athletes in noisy_file.meets
        for athlete in athletes
    )
    return "correct" if actual == expected else "incorrect"


def main():
    warnings.simplefilter("ignore", heptascore.HeptascoreWarning)
    meet_count = int(sys.argv[2]) if len(sys.argv) > 2 else None
    outcomes = [classify_outcome(NoisyFile(seed, meet_count)) for seed in range(int(sys.argv[1]))]
    incorrect_seeds = [seed for seed, outcome in enumerate(outcomes) if outcome == "incorrect"]
    print(dict(Counter(outcomes)), "Incorrect seeds:", incorrect_seeds)


if __name__ == "__main__":
    main()
