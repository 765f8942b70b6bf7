"""The text of a result, before it is known who will read it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from heptascore.diagnostics.diagnostic import Diagnostic, DiagnosticType, Severity
from heptascore.output.batches import map_table_slices
from heptascore.output.document import ChartBlock, PageBlock
from heptascore.output.table import Table
from heptascore.text import join_sentences

# A `str` may be published as it is. Text that names an option, a command, a path or a cell is a `Diagnostic`.
type Message = str | Diagnostic
type ResultBlock = Message | Table | ChartBlock

JOINED_MESSAGES = DiagnosticType("joined_messages", Severity.DETAIL, "{sentences}", published="{published_sentences}")


def format_message(message: Message) -> str:
    """Return the text for the caller, with any hint."""
    return message if isinstance(message, str) else message.format_message()


def format_published_message(message: Message | None) -> str:
    """Return the text that others may read, which is empty if `message` is None or is not published."""
    if isinstance(message, Diagnostic):
        return message.format_published() or ""
    return message or ""


def format_published_messages(messages: Iterable[Message | None]) -> list[str]:
    """Return the published text of each message that has any."""
    return [text for text in map(format_published_message, messages) if text]


def format_warnings(messages: Iterable[Message]) -> list[str]:
    """Return the caller's text of the messages that are about the data. A `str` counts as one."""
    return [
        format_message(message)
        for message in messages
        if isinstance(message, str) or message.severity >= Severity.WARNING
    ]


def format_blocks(blocks: Iterable[ResultBlock]) -> list[PageBlock]:
    """Return `blocks` as the caller sees them."""
    return [block if isinstance(block, Table | ChartBlock) else format_message(block) for block in blocks]


def format_published_blocks(blocks: Sequence[ResultBlock]) -> list[PageBlock]:
    """Return `blocks` as others may read them, without the messages that are not published."""
    published_tables = map_table_slices(_publish_slices, [block for block in blocks if isinstance(block, Table)])
    published_blocks: list[PageBlock] = []
    for block in blocks:
        if isinstance(block, Table):
            published_blocks.append(next(published_tables))
        elif isinstance(block, ChartBlock):
            published_blocks.append(block)
        elif text := format_published_message(block):
            published_blocks.append(text)
    return published_blocks


def _publish_slices(slices: Sequence[Table]) -> list[Table]:
    """Return the published form of tables that share their columns. They still do, so they are rendered together."""
    columns = slices[0].to_published().columns
    return [replace(table, columns=columns).to_published() for table in slices]


def add_diagnostic_prefix(prefix: str, diagnostic: Diagnostic) -> Diagnostic:
    """Return `diagnostic` with `prefix`, which must be safe to publish, before its message and its published text."""
    # The name is unique among the values, so that a diagnostic can take several prefixes.
    value_name = f"prefix_{len(diagnostic.values)}"
    placeholder = f"{{{value_name}}}"
    published = diagnostic.type.published
    if isinstance(published, str):
        published = placeholder + published
    prefixed_type = replace(diagnostic.type, message=placeholder + diagnostic.type.message, published=published)
    return replace(diagnostic, type=prefixed_type, values={**diagnostic.values, value_name: prefix})


def add_message_prefix(prefix: str, message: Message) -> Message:
    return prefix + message if isinstance(message, str) else add_diagnostic_prefix(prefix, message)


@dataclass(frozen=True)
class _Sentences:
    """Several messages as one value in a template."""

    messages: Sequence[Message]
    is_published: bool

    def __str__(self) -> str:
        format_sentence = format_published_message if self.is_published else format_message
        return join_sentences(*map(format_sentence, self.messages))


def join_messages(messages: Sequence[Message]) -> Diagnostic:
    """Return one paragraph, whose published text holds only the published parts of `messages`."""
    return JOINED_MESSAGES.create(
        sentences=_Sentences(messages, is_published=False), published_sentences=_Sentences(messages, is_published=True)
    )
