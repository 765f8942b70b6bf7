"""Text in no other format: delimited, aligned, or no table at all."""

import re
from dataclasses import replace

from heptascore import limits
from heptascore.reading.formats.delimited import read_delimited_text
from heptascore.reading.raw_table import RawTable
from heptascore.text import GENERATOR_LABEL
lazy from heptascore.reading.formats.fixed_width import read_fixed_width_text

_FOOTER_BYTES = 100
# In heptascore's own text and Markdown, the title of a group's table, which starts with the group's name.
_GROUP_TITLE = re.compile(rb"^\**(.+?)\. [^.|\n]+: (?:provisional )?standings[^|\n]*$", re.MULTILINE)


def read_plain_text(label: str, data: bytes) -> list[RawTable]:
    """Return one table. Its `source_text` is `data`, which is read as free text if the cells are not a table."""
    if GENERATOR_LABEL.encode() in b" ".join(data[-_FOOTER_BYTES:].split()):
        data = _GROUP_TITLE.sub(rb"\1", data)
    [table] = read_delimited_text(label, data) or read_fixed_width_text(label, data)
    return [replace(table, source_text=data) if len(data) <= limits.MAX_FREE_TEXT_BYTES else table]
