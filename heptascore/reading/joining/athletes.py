"""Match the athletes of one competition's sections: by bib, or else by name. An ambiguous match is an error."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.diagnostics.phrases import Phrase
from heptascore.reading.joining.sections import (
    MIN_TRUNCATED_NAME_LENGTH,
    Entry,
    Section,
    get_significant_digits,
    normalize_name,
    select_fullest_name,
)
from heptascore.reading.recorded_figures import parse_integer

_MIN_TRUNCATED_CLUB_LENGTH = 8
# Two names with one bib that have no word in common are one athlete's if they are more similar than this.
_MIN_NAME_SIMILARITY = 0.8
# Stands for the final list among an athlete's event codes.
_FINAL_LIST = ""

AMBIGUOUS_MATCH = DiagnosticType(
    "ambiguous_match",
    Severity.FATAL,
    "{source}: {first} and {second} {cause}.",
    hint="If they are one athlete, use the same name and bib in both rows, and delete any mark that does not count. "
    "If they are two athletes, give them different bibs or names.",
)


@dataclass(eq=False)
class JoinedAthlete:
    entries: list[tuple[Section, Entry]] = field(default_factory=list)  # in file order, once joined
    name: str = ""  # the fullest spelling
    bib: str = ""
    club: str = ""
    event_codes: set[str] = field(default_factory=set)
    marks: dict[str, tuple[Section, Entry]] = field(default_factory=dict)  # the source of each, by event code

    def merge_cells(self, final_lists: Sequence[Section]) -> dict[str, str]:
        """Return the first filled cell under each heading, or a later one that completes it."""
        cells: dict[str, str] = {}
        for section, entry in self.entries:
            standing_cells = entry.standing_cells if section in final_lists else {}
            for heading, text in (*entry.cells.items(), *standing_cells.items()):
                if text.startswith(cells.get(heading, "")):
                    cells[heading] = text
        return cells


def match_athletes(
    source_label: str, sections: Sequence[Section], final_lists: Sequence[Section]
) -> list[JoinedAthlete]:
    """Return the athletes of the events and the final lists among `sections`, in order of first appearance."""
    used_sections = [section for section in sections if section.event_codes or section in final_lists]
    matcher = _Matcher(source_label, _find_shared_names(used_sections))
    entries = [(section, entry) for section in used_sections for entry in section.entries]
    # A bib is the best evidence, and a truncated name or club can be matched only to a whole one.
    for section, entry in sorted(entries, key=lambda pair: (not pair[1].bib, -len(pair[1].name), -len(pair[1].club))):
        matcher.add(section, entry)

    order = {id(entry): index for index, (_, entry) in enumerate(entries)}
    for athlete in matcher.athletes:
        athlete.entries.sort(key=lambda pair: order[id(pair[1])])
        athlete.name = select_fullest_name([entry.name for _, entry in athlete.entries])
    athletes = sorted(matcher.athletes, key=lambda athlete: order[id(athlete.entries[0][1])])
    _reject_split_athletes(source_label, athletes)
    return athletes


def _find_shared_names(sections: Sequence[Section]) -> set[str]:
    """Return the name keys that occur twice in one event. Only those athletes are distinguished by their clubs."""
    counts = Counter(
        (section.part_key or section, entry.short_key) for section in sections for entry in section.entries
    )
    return {key for (_, key), count in counts.items() if count > 1}


@dataclass
class _Matcher:
    source_label: str
    shared_keys: set[str]
    athletes: list[JoinedAthlete] = field(default_factory=list)
    athletes_by_bib: defaultdict[str, list[JoinedAthlete]] = field(default_factory=lambda: defaultdict(list))
    athletes_by_key: defaultdict[str, list[JoinedAthlete]] = field(default_factory=lambda: defaultdict(list))

    def add(self, section: Section, entry: Entry) -> None:
        candidates = self._find_by_bib(section, entry) or self._find_by_name(entry)
        if len(candidates) > 1:
            raise _build_error(
                self.source_label,
                candidates[0].entries[0],
                (section, entry),
                "may be one athlete, or two with the same name",
            )
        if not candidates:
            candidates = [JoinedAthlete(name=entry.name, bib=entry.bib)]
            self.athletes += candidates
            self.athletes_by_bib[entry.bib] += candidates
        [athlete] = candidates
        athlete.name = max(athlete.name, entry.name, key=len)
        athlete.club = max(athlete.club, entry.club, key=len)
        athlete.entries.append((section, entry))
        athlete.event_codes.update(section.event_codes or [_FINAL_LIST])
        for key in entry.keys:
            if athlete not in self.athletes_by_key[key]:
                self.athletes_by_key[key].append(athlete)
        self._add_marks(athlete, section, entry)

    def _find_by_bib(self, section: Section, entry: Entry) -> list[JoinedAthlete]:
        """Return the athlete with the bib and a similar name. Two athletes of one section may share a bib."""
        owners = self.athletes_by_bib[entry.bib] if entry.bib else []
        return [
            athlete
            for athlete in owners
            if _are_names_similar(athlete.name, entry.name)
            and (normalize_name(athlete.name) == entry.full_key or section not in dict(athlete.entries))
        ][:1]

    def _find_by_name(self, entry: Entry) -> list[JoinedAthlete]:
        if not entry.name:
            return []
        name_key = entry.full_key
        candidates = [each for each in self.athletes_by_key[name_key] if normalize_name(each.name) == name_key]
        if not candidates and len(entry.name) >= MIN_TRUNCATED_NAME_LENGTH:
            candidates = [each for each in self.athletes_by_key[entry.short_key] if each.name.startswith(entry.name)]
        # `_find_by_bib` has failed, so if both have a bib, they are different athletes.
        candidates = [each for each in candidates if not entry.bib or not each.bib]
        if entry.short_key in self.shared_keys:
            candidates = [each for each in candidates if _is_same_club(each.club, entry.club)]
        return candidates

    def _add_marks(self, athlete: JoinedAthlete, section: Section, entry: Entry) -> None:
        for code, text in entry.marks.items():
            if not text:
                continue
            source = athlete.marks.setdefault(code, (section, entry))
            first_text = source[1].marks[code]
            if (get_significant_digits(first_text) or first_text) != (get_significant_digits(text) or text):
                cause = Phrase("have two marks for one athlete in the {code}", code=code)
                raise _build_error(self.source_label, source, (section, entry), cause)


def _reject_split_athletes(source_label: str, athletes: Sequence[JoinedAthlete]) -> None:
    """Raise `DiagnosticError` if two athletes have no event in common, as two spellings of one name would."""
    athletes_by_codes = defaultdict[frozenset[str], list[JoinedAthlete]](list)
    for athlete in athletes:
        has_result = athlete.marks or any(parse_integer(entry.total) for _, entry in athlete.entries)
        if has_result:
            athletes_by_codes[frozenset(athlete.event_codes)].append(athlete)
    for codes, (athlete, *_) in reversed(athletes_by_codes.items()):
        others = [each for other, members in athletes_by_codes.items() if codes.isdisjoint(other) for each in members]
        if others:
            other = max(others, key=lambda each: SequenceMatcher(None, each.name, athlete.name).ratio())
            raise _build_error(
                source_label, other.entries[0], athlete.entries[0], "may be one athlete, because no event lists both"
            )


def _build_error(
    source_label: str, first: tuple[Section, Entry], second: tuple[Section, Entry], cause: str | Phrase
) -> DiagnosticError:
    return DiagnosticError(
        AMBIGUOUS_MATCH.create(
            source=source_label, first=_describe_entry(*first), second=_describe_entry(*second), cause=cause
        )
    )


def _describe_entry(section: Section, entry: Entry) -> Phrase:
    template = "{name:quoted} ({bib}row {row} of {section:quoted})"
    bib = f"bib {entry.bib}, " if entry.bib else ""
    return Phrase(template, name=entry.name, bib=bib, row=entry.row_number, section=section.name)


def _are_names_similar(first_name: str, second_name: str) -> bool:
    """Return whether the names could be one athlete's: one is empty, abbreviated, truncated or misspelt."""
    if first_name == second_name:
        return True
    shorter, longer = sorted((normalize_name(first_name).split(), normalize_name(second_name).split()), key=len)
    if all(any(each.startswith(word) or word.startswith(each) for each in longer) for word in shorter):
        return True
    return SequenceMatcher(None, " ".join(shorter), " ".join(longer)).ratio() > _MIN_NAME_SIMILARITY


def _is_same_club(first_club: str, second_club: str) -> bool:
    shorter, longer = sorted((first_club, second_club), key=len)
    return longer.startswith(shorter) and (shorter == longer or len(shorter) >= _MIN_TRUNCATED_CLUB_LENGTH)
