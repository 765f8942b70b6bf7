"""Escape users' text, so that no output format interprets it as markup or as a formula."""

import re
from collections.abc import Callable
from dataclasses import dataclass
lazy import html
lazy import json

import pyarrow as pa

from heptascore import arrays
from heptascore.arrays import ArrowArray, StringArray
from heptascore.text import CONTROL_CHARACTERS, replace_control_characters

_FORMULA_PATTERN = r"^'*[=+\-@]"
_LATEX_SYMBOLS = {symbol: "\\" + symbol for symbol in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\`{}",
    "\ufffd": "?",
    # Directly after a row terminator, these two would be parsed as its arguments.
    "[": "{[}",
    "*": "{*}",
}
_LATEX_TRANSLATION = str.maketrans(_LATEX_SYMBOLS)
_JSON_UNSAFE_CHARACTER = re.compile(f"(?!\n){CONTROL_CHARACTERS}|[\ud800-\udfff]")


@dataclass(frozen=True)
class Escaper:
    """The escaping of one format. Calling it returns the escaped text."""

    pattern: str  # matches every text that `escape_text` would change, except for control characters
    escape_text: Callable[[str], str]

    def __call__(self, text: str) -> str:
        return self.escape_text(text)

    def escape_column(self, values: ArrowArray) -> StringArray:
        """Return `values` as escaped strings. A dictionary array is escaped once for each distinct value."""
        if isinstance(values, pa.DictionaryArray):
            return self.escape_column(values.dictionary).take(values.indices)
        pattern = f"{self.pattern}|{CONTROL_CHARACTERS}"
        return arrays.transform_matches(arrays.cast_to_string(values), pattern, self.escape_text)


def create_delimited_escaper(delimiter: str) -> Escaper:
    # A semicolon is quoted too: where spreadsheets split on it, the text after it could be a formula.
    quoted_character_pattern = f'["{delimiter};]'

    def escape_field(text: str) -> str:
        if re.match(_FORMULA_PATTERN, text):
            # heptascore removes this apostrophe when it reads the file.
            text = "'" + text
        text = replace_control_characters(text)
        if re.search(quoted_character_pattern, text):
            return '"' + text.replace('"', '""') + '"'
        return text

    return Escaper(f"{_FORMULA_PATTERN}|{quoted_character_pattern}", escape_field)


def encode_json(value: object, indent: int | None = None) -> str:
    """Return `value` as JSON, in which control characters and lone surrogates are escape sequences."""
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, indent=indent)
    return _JSON_UNSAFE_CHARACTER.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def escape_css(text: str) -> str:
    """Return `text` for a CSS string, with every character as an escape sequence."""
    return "".join(f"\\{ord(character):06x}" for character in replace_control_characters(text))


def _escape_json(text: str) -> str:
    return encode_json(text)[1:-1]


def _escape_html(text: str) -> str:
    return html.escape(replace_control_characters(text))


def _escape_markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]|$~#])", r"\\\1", html.escape(replace_control_characters(text), quote=False))


def _escape_latex(text: str) -> str:
    return replace_control_characters(text).translate(_LATEX_TRANSLATION).replace("--", "-{}-")


JSON = Escaper(r'["\\]', _escape_json)
HTML = Escaper("[&<>\"']", _escape_html)
MARKDOWN = Escaper(r"[\\`*_\[\]|$~#&<>]", _escape_markdown)
LATEX = Escaper(".", _escape_latex)
