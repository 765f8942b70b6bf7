"""How an imported file was read, as the templates show it."""

from typing import Any

from heptascore.api.meets.importing import ImportOutcome
from heptascore.diagnostics.diagnostic import Severity
from heptascore.stored_meet import ImportedFile, ImportOptions
from heptascore.web.choices import Choice, Notice, build_notice, create_choice

_OPTION_NAMES = tuple(ImportOptions.model_fields)
# A sheet offers these itself, so that the choice applies to its class alone and keeps any edits.
_SHEET_OPTION_NAMES = ("hand_timed", "by")


def describe_reading(imported_file: ImportedFile, outcome: ImportOutcome) -> dict[str, Any]:
    return {
        "file_name": imported_file.name,
        "error": outcome.error and build_notice(outcome.error, _OPTION_NAMES, outcome.failed_group_name),
        "read_only_reason": outcome.read_only_reason,
        "notices": _collect_notices(outcome),
        "details": [build_notice(message, ()) for message in outcome.collect_messages(Severity.DETAIL)],
        "choices": _list_choices(imported_file.options),
    }


def _collect_notices(outcome: ImportOutcome) -> list[Notice]:
    """Return the notices that no sheet shows."""
    notices = [build_notice(cause, _OPTION_NAMES, name) for name, cause in outcome.describe_skipped_groups().items()]
    # A sheet marks every invalid cell, but cannot offer another way to read the file.
    cell_notices = (build_notice(error, _OPTION_NAMES) for error in outcome.collect_cell_errors())
    notices += {tuple(notice.choices): notice for notice in cell_notices if notice.choices}.values()
    for message in [*outcome.collect_messages(Severity.WARNING), *outcome.describe_wrong_figures()]:
        notice = build_notice(message, _OPTION_NAMES)
        if not any(choice.option in _SHEET_OPTION_NAMES for choice in notice.choices):
            notices.append(notice)
        elif not outcome.sheets:
            # A button would change every group, though the notice may be about one.
            is_single = outcome.competitions is not None and outcome.competitions.is_single
            notices.append(notice if is_single else notice._replace(choices=[]))
    return notices


def _list_choices(options: ImportOptions) -> list[Choice]:
    """Return the choices that are in effect."""
    return [
        create_choice(option, value)
        for option, values in options.model_dump(exclude_defaults=True).items()
        for value in (values if isinstance(values, list) else [values])
    ]
