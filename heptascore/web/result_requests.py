"""What the views and the downloads share: their query parameters, and the results of a meet."""

import threading
from typing import Annotated

from pydantic import BaseModel, BeforeValidator

from heptascore.api.meets.results import MeetResults, TableParameters, read_meet_results
from heptascore.choices import MethodChoice
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.web.imports import get_import_outcome
from heptascore.web.store import MeetFile

# matplotlib's settings are global, so only one thread at a time may draw.
DRAWING_LOCK = threading.Lock()

# A form sends an empty field as an empty string.
OptionalNumber = Annotated[int | None, BeforeValidator(lambda value: value or None)]


class ViewQuery(BaseModel):
    group: str = ""  # empty for all groups, or for the first where a view takes one
    method: MethodChoice = "auto"
    athlete: OptionalNumber = None
    total: OptionalNumber = None
    heat_size: OptionalNumber = None
    team_size: OptionalNumber = None
    leader_mark: str = ""

    def to_parameters(self) -> TableParameters:
        return TableParameters(self.method, self.athlete, self.total, self.heat_size, self.team_size, self.leader_mark)


def load_results(meet_file: MeetFile) -> MeetResults:
    meet = meet_file.parse()
    if meet.sheets is None and meet.imported_file:
        outcome = get_import_outcome(meet.imported_file, meet_file.directory)
        if outcome.error:
            raise DiagnosticError(outcome.error)
        assert outcome.competitions is not None
        return MeetResults(outcome.competitions, outcome.read_only_reason)
    return read_meet_results(meet_file.path)
