"""The text between two series of marks, as lines with cells of words."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from heptascore.reading.free_text.series import is_name_word
from heptascore.reading.free_text.tokens import Kind, Token
from heptascore.reading.headers import get_heading_role
from heptascore.reading.labels import is_unplaced_label, starts_with_digit
from heptascore.rules.event_aliases import parse_event_name

# Two words with one of these between them are in different cells.
_CELL_SEPARATOR = re.compile(r"\t|\s\s|[();:|\[\]]|\s[–—-]\s|^,$")


@dataclass
class Line:
    """The tokens of one line that are between two series."""

    text: str  # the whole line
    tokens: list[Token]

    @property
    def own_text(self) -> str:
        return self.text[self.tokens[0].start : self.tokens[-1].end]

    @cached_property
    def cells(self) -> list[str]:
        """The runs of consecutive words that have no separator between them."""
        cells: list[list[Token]] = []
        previous = None
        for token in self.tokens:
            if token.kind is Kind.WORD:
                if previous is None or previous.kind is not Kind.WORD or self._is_separated(cells[-1], token):
                    cells.append([])
                cells[-1].append(token)
            previous = token
        return [self.text[cell[0].start : cell[-1].end] for cell in cells]

    def _is_separated(self, cell: list[Token], token: Token) -> bool:
        gap = self.text[cell[-1].end : token.start]
        # A comma follows a surname, or a whole name.
        is_whole_name = len(cell) > 1 and cell[0].text[0].isupper() and not cell[0].text.isupper()
        if len(cell) == 1 and not cell[0].text.istitle() and is_unplaced_label(cell[0].text):
            return True
        return bool(_CELL_SEPARATOR.search(gap)) or ("," in gap and is_whole_name)

    @cached_property
    def leading_numbers(self) -> list[int]:
        """The integers directly before the first word: a place, a bib or both."""
        numbers = []
        for token in self.tokens:
            if token.kind is Kind.INTEGER:
                numbers.append(token.value)
            elif token.kind is Kind.WORD and not is_unplaced_label(token.text) and token.text not in ("T", "G"):
                break
        return numbers

    @cached_property
    def is_header(self) -> bool:
        """Whether it has letters, and most of its words, at least two, are headings."""
        words = self.own_text.split()
        if len(words) < 2 or not any(token.kind in (Kind.WORD, Kind.OTHER) for token in self.tokens):
            return False
        other_word_count = 0
        # Parsing a new word is slow. Most numbers are new, so they come last, and are rarely reached.
        for word in sorted(words, key=starts_with_digit):
            other_word_count += not (get_heading_role(word) or parse_event_name(word))
            if 2 * other_word_count >= len(words):
                return False
        return True

    @property
    def is_status_label(self) -> bool:
        """Whether the line is a label such as `Guests`, and not a footnote."""
        return self.text.lstrip()[0].isalnum() and is_unplaced_label(self.text.strip(" :"))

    @cached_property
    def has_name(self) -> bool:
        is_long_enough = any(map(is_name_word, self.tokens)) or any(" " in cell for cell in self.cells)
        return is_long_enough and not self.is_header


def split_into_lines(tokens: list[Token], lines: list[str]) -> list[Line]:
    """Return the lines of `tokens`. In running text, a semicolon or a place after a full stop starts one too."""
    split_lines = []
    for line_index, line_tokens in groupby(tokens, key=lambda token: token.line_index):
        text = lines[line_index]
        first_token, *other_tokens = line_tokens
        parts = [[first_token]]
        for token in other_tokens:
            gap = text[parts[-1][-1].end : token.start]
            if token.kind is Kind.INTEGER and len(token.text) <= 3 and re.search(r"[;:.] |\), ", gap):
                parts.append([])
            parts[-1].append(token)
        split_lines += [Line(text, part) for part in parts]
    return split_lines
