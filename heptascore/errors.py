"""The exceptions and the warning category of heptascore."""

from heptascore.text import replace_control_characters


class HeptascoreError(ValueError):
    """Invalid input. The message names the cause and the remedy."""

    def __init__(self, message: str) -> None:
        super().__init__("\n".join(map(replace_control_characters, message.split("\n"))))


class UsageError(HeptascoreError):
    """An invalid call: an unknown choice, or options that contradict each other."""


class HeptascoreWarning(UserWarning):
    """A notice about the data. The command line prints these on standard error."""


class TooFewAthletesError(HeptascoreError):
    """The standings are valid, but have too few athletes or events for a PCA."""
