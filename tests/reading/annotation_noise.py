"""Scatter annotations and harmless remarks over the athletes of a generated file, and record what each one means."""

from dataclasses import replace

# The first four can also end a name or a club.
GUEST_TEXTS = ["guest", "Guest", "non-scorer", "n/s", "a.K.", "h.c.", "exh", "non scoring", "competing as a guest", "G"]
DISQUALIFIED_TEXTS = ["DQ", "DSQ", "Disqualified", "disqualified - rule 7.1"]
RACE_DQ_TEMPLATES = ["DQ {}", "{} DQ", "DQ in the {}, lane infringement", "DQ ({})", "disqualified from {}"]
HAND_TIMING_TEXTS = ["hand timed", "Hand times", "manual timing", "handgestoppt"]
HARMLESS_REMARKS = [
    *(
        "Sore hand",
        "new meeting record",
        "PB",
        "SB",
        "=PB",
        "PB in HJ",
        "not a guest",
        "coached by Tom Guest",
        "late entry",
    ),
    *("missed target", "defending champion", "2 fouls in LJ", "first heptathlon", "DQ overturned", "left-handed", "CR"),
]
REFERENCE_LABELS = ["Meeting record", "CBP", "Last year's champion", "Meeting record 2019", "Target", "Stadionrekord"]
CLUBS = ["York", "Oslo AK", "Guest Road School", "Bayern FC", "Standard Liège", "Hull"]


class AnnotationNoise:
    """The constructor annotates the athletes of `meets` in place."""

    def __init__(self, generator, codes, meets, *, is_long):
        self.random = generator
        self.races = [code for code in codes if code[0].isdigit()]
        self.is_long = is_long
        self.detail_headings = [heading for heading in ("Club", "Bib", "Class") if generator.random() < 0.4]
        self.remark_headings = generator.choice([[], ["Notes"], ["Remarks"], ["Bemerkung"]])
        self.footnotes = []
        # Such a row may be rejected, and few files of 100 meets are tried.
        self.other_row_count = int(not is_long and generator.random() < 0.2 and len(meets) < 100)
        athletes = [athlete for meet in meets for athlete in meet]
        for number, athlete in enumerate(athletes, 1):
            athlete.texts = {"Club": generator.choice(CLUBS), "Bib": str(number), "Class": "Senior"}
            if self.remark_headings and generator.random() < 0.3:
                athlete.texts[self.remark_headings[0]] = generator.choice(HARMLESS_REMARKS)
        annotators = [self.make_guest, self.disqualify, self.disqualify_from_race, self.time_by_hand]
        for annotate, athlete in zip(generator.sample(annotators, 2), generator.sample(athletes, 2), strict=True):
            if generator.random() < 0.5:
                annotate(athlete)

    def write_annotation(self, athlete, text, *, is_label=False):
        """Put `text` in a remark or a footnote; or with `is_label`, perhaps in the name or a detail."""
        headings = [*self.remark_headings, "footnote", *(["Name", *self.detail_headings] if is_label else [])]
        heading = self.random.choice(headings)
        if heading == "footnote":
            symbol = "*" * (len(self.footnotes) + 1)
            athlete.texts["Name"] = symbol
            self.footnotes.append(f"{symbol} {text}")
        elif heading in ("Name", "Club"):
            athlete.texts[heading] = athlete.texts.get(heading, "") + self.random.choice([f" ({text})", f" - {text}"])
        else:
            athlete.texts[heading] = text

    def make_guest(self, athlete):
        text = self.random.choice(GUEST_TEXTS)
        self.write_annotation(athlete, text, is_label=text in GUEST_TEXTS[:4])
        athlete.is_placed = False

    def disqualify(self, athlete):
        # In a long table, a status in one row is that of its event.
        if not self.is_long:
            self.write_annotation(athlete, self.random.choice(DISQUALIFIED_TEXTS))
            athlete.is_placed = False

    def disqualify_from_race(self, athlete):
        athlete.disqualified_code = self.random.choice(self.races)
        self.write_annotation(athlete, self.random.choice(RACE_DQ_TEMPLATES).format(athlete.disqualified_code))

    def time_by_hand(self, athlete):
        text = self.random.choice(HAND_TIMING_TEXTS)
        athlete.hand_timed_codes = tuple(self.races)
        if self.is_long or self.random.random() < 0.5:
            athlete.hand_timed_codes = (self.random.choice(self.races),)
            text = f"{athlete.hand_timed_codes[0]} {text}"
        for code in athlete.hand_timed_codes:
            athlete.attempts[code] = [round(athlete.attempts[code][0], -1)]
        self.write_annotation(athlete, text)

    def add_other_rows(self, athletes):
        """Return `athletes`, perhaps with a row that is no result: a record, a personal best or a duplicate."""
        if not self.other_row_count:
            return athletes
        self.other_row_count -= 1
        athlete = self.random.choice(athletes)
        rows = list(athletes)
        rows.insert(self.random.randint(0, len(rows)), self.create_other_row(athlete))
        return rows

    def create_other_row(self, athlete):
        kind = self.random.choice(["record", "record", "best", "duplicate"])
        if kind == "duplicate":
            return athlete
        factors = {code: 0.97 if code in self.races else 1.04 for code in athlete.attempts}
        attempts = {
            code: [mark and round(mark * factors[code]) for mark in marks] for code, marks in athlete.attempts.items()
        }
        row = replace(athlete, attempts=attempts, texts={"Club": "Leeds"}, disqualified_code="", hand_timed_codes=())
        if kind == "best":
            return replace(row, name=f"{athlete.name} (PB)")
        label = self.random.choice(REFERENCE_LABELS)
        heading = self.random.choice(["Name", *self.detail_headings, *self.remark_headings])
        # Among remarks, a bare CBP says that the athlete set one.
        if heading == "Name" or (label == "CBP" and heading in self.remark_headings):
            return replace(row, name=label, texts={})
        return replace(row, name="Jo Fox", texts=row.texts | {heading: label})
