"""The format of `meet.json`, in which the browser application stores a meet. docs/browser.md describes it."""

import json
import re
from functools import lru_cache
from pathlib import PurePath
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError, field_validator, model_validator

from heptascore import limits
from heptascore.errors import HeptascoreError
from heptascore.text import casefold_and_strip_accents, quote_text

FORMAT_VERSION = 1
MEET_FILE_NAME = "meet.json"
# The subdirectory that has the contest files, both in a meet's directory and in the data directory.
CONTEST_DIRECTORY_NAME = "contests"
NAME_COLUMN = "athlete"
RECORDED_TOTAL_COLUMN = "total in file"
# The key of a row that holds why the import could not accept it. The row is not scored while it has one.
QUERY_KEY = "query"

# An id starts with a letter, because JavaScript reorders the integer keys of an object.
type Id = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9]{0,31}$")]
# The key of a built-in contest, or the base name of a contest file. It is never a path.
type ContestName = Annotated[str, StringConstraints(pattern=r"^[^/\\:\x00]+$")]
# The non-empty cells, by column.
type Row = dict[str, str]


class _StrictModel(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


class SheetOptions(_StrictModel):
    """The options of `heptascore.read` that a class keeps."""

    contest: list[ContestName] = []
    hand_timed: list[str] = []
    masters: bool = False
    date: str = ""
    by: list[str] = []


class ImportOptions(SheetOptions):
    """The options of `heptascore.read` with which the imported file is read."""

    sheet: str = ""
    encoding: str = ""
    where: list[str] = []
    map: list[str] = []
    names: list[str] = []
    skip_invalid: bool = False
    group_hand_timed: list[str] = []  # `hand_timed` for one group alone, as GROUP=RACES


class ImportedFile(_StrictModel):
    name: str  # the base name that it had
    sha256: str
    options: ImportOptions = ImportOptions()

    @property
    def copy_name(self) -> str:
        """The name of its copy in the meet's directory."""
        suffix = PurePath(self.name).suffix.lower()
        return f"imported{suffix}" if re.fullmatch(r"\.[a-z0-9]{1,8}", suffix) else "imported"


class Sheet(_StrictModel):
    """One class. Its cells are text as it was typed, valid or not."""

    name: str
    options: SheetOptions
    columns: list[str]
    rows: dict[Id, Row]

    @field_validator("name")
    @classmethod
    def normalize_name(cls, name: str) -> str:
        if not name.strip():
            raise ValueError("a class needs a name")
        return " ".join(name.split())

    @model_validator(mode="after")
    def check_shape(self) -> Self:
        if len(self.rows) > limits.MAX_SHEET_ROWS:
            raise ValueError(f"a class has at most {limits.MAX_SHEET_ROWS} athletes, not {len(self.rows):,}")
        if self.columns[:1] != [NAME_COLUMN] or len(set(self.columns)) < len(self.columns):
            raise ValueError(f"the columns must be distinct, and the first must be {NAME_COLUMN}")
        if unlisted_columns := {key for row in self.rows.values() for key in row} - {*self.columns, QUERY_KEY}:
            raise ValueError(f"a row has a cell in {quote_text(min(unlisted_columns))}, which is not a column")
        return self


class StoredMeet(_StrictModel):
    heptascore_meet: int  # the format version; the reader recognizes the file by this first key
    title: str
    tie_break: bool = False
    imported_file: ImportedFile | None = None
    omitted_classes: list[str] = []  # those of the imported file that could not be read
    is_edited: bool = False  # since the import
    sheets: dict[Id, Sheet] | None = None  # None if the meet is read from `imported_file`, and cannot be edited

    @model_validator(mode="after")
    def check_sheets(self) -> Self:
        if self.sheets is None and self.imported_file is None:
            raise ValueError("a meet needs sheets or an imported file")
        names = [casefold_and_strip_accents(sheet.name) for sheet in (self.sheets or {}).values()]
        if len(names) > limits.MAX_SHEETS:
            raise ValueError(f"a meet has at most {limits.MAX_SHEETS} classes")
        if len(set(names)) < len(names):
            raise ValueError("two classes cannot have the same name")
        return self

    def collect_contest_names(self) -> set[str]:
        names = {name for sheet in (self.sheets or {}).values() for name in sheet.options.contest}
        if self.imported_file:
            names.update(self.imported_file.options.contest)
        return names

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON object, which omits every default value."""
        return self.model_dump(exclude_defaults=True)

    def to_bytes(self) -> bytes:
        return f"{self.model_dump_json(exclude_defaults=True, indent=1)}\n".encode()


# One request of the browser application needs the meet for its page, its results and its reader.
@lru_cache(maxsize=1)
def parse_meet(label: str, data: bytes) -> StoredMeet:
    """Return the meet in `data`, which callers must not modify. `label` names the file in an error message."""
    try:
        fields = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise HeptascoreError(f"{label} is not valid JSON: {error}.") from None
    version = fields.get("heptascore_meet") if isinstance(fields, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise HeptascoreError(f"{label} has format version {version}, from a later heptascore. Upgrade to open it.")
    return validate_meet(fields, f"{label} is not a valid meet")


def validate_meet(fields: object, error_prefix: str) -> StoredMeet:
    """Return the meet with these JSON `fields`, or raise an error whose message starts with `error_prefix`."""
    try:
        return StoredMeet.model_validate(fields)
    except ValidationError as error:
        details = error.errors()[0]
        reason = details.get("ctx", {}).get("error") or f"{'.'.join(map(str, details['loc']))}: {details['msg']}"
        raise HeptascoreError(f"{error_prefix}: {reason}.") from None
