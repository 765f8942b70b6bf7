"""What happens to a file, sheet or group that cannot be read: it stops the run, or with `skip_invalid` is skipped."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from heptascore.diagnostics.cell_errors import INVALID_CELLS
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, Diagnostic, DiagnosticType, Severity
from heptascore.diagnostics.errors import DiagnosticError, to_diagnostic
from heptascore.diagnostics.phrases import Phrase
from heptascore.errors import HeptascoreError, UsageError
from heptascore.text import replace_control_characters

_MAX_LISTED_GROUPS = 30

INVALID_GROUP = DiagnosticType("invalid_group", Severity.FATAL, "{name}: {cause}{remedy}")
NO_VALID_GROUP = DiagnosticType("no_valid_group", Severity.FATAL, "No group can be read. {name}: {cause}")
SKIPPED_GROUP = DiagnosticType(
    "skipped_group",
    Severity.WARNING,
    "{name}: left out, because it cannot be read. {cause:line}",
    published="{name}: left out, because it cannot be read.",
)
MORE_SKIPPED_GROUPS = DiagnosticType(
    "more_skipped_groups", Severity.WARNING, "Also left out: {names}.", published=SAME_AS_MESSAGE
)


@dataclass
class SkippedGroups:
    skip_invalid: bool
    causes: dict[str, Diagnostic] = field(default_factory=dict)  # by name

    def add(self, name: str, cause: Diagnostic) -> None:
        """Record why `name` is skipped, or raise the error. The name is empty where there is nothing else to read."""
        if not name:
            raise DiagnosticError(cause)
        if not self.skip_invalid:
            # The message about invalid cells offers that option itself.
            remedy = (
                "" if cause.type == INVALID_CELLS else " To score the other groups, use {option.skip_invalid:True}."
            )
            diagnostic_type = replace(INVALID_GROUP, is_other_data=cause.type.is_other_data)
            name = replace_control_characters(name)
            raise DiagnosticError(diagnostic_type.create(name=name, cause=cause, remedy=Phrase(remedy)))
        self.causes[name] = cause

    @contextmanager
    def add_on_error(self, name: str) -> Iterator[None]:
        try:
            yield
        except HeptascoreError as error:
            if not name or isinstance(error, UsageError):
                raise
            self.add(name, to_diagnostic(error))

    def build_error(self) -> DiagnosticError:
        """Return the error for a source whose groups were all skipped."""
        name, cause = next(iter(self.causes.items()))
        return DiagnosticError(NO_VALID_GROUP.create(name=replace_control_characters(name), cause=cause))


def describe_skipped_groups(causes: Mapping[str, Diagnostic]) -> list[Diagnostic]:
    names = list(causes)
    diagnostics = [SKIPPED_GROUP.create(name=name, cause=causes[name]) for name in names[:_MAX_LISTED_GROUPS]]
    if len(names) > _MAX_LISTED_GROUPS:
        diagnostics.append(MORE_SKIPPED_GROUPS.create(names=names[_MAX_LISTED_GROUPS:]))
    return diagnostics
