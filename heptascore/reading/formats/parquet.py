"""Parquet files."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import cast

import pyarrow as pa
import pyarrow.compute as pc
lazy from pyarrow.parquet import ColumnChunkMetaData, ParquetFile

from heptascore import arrays, limits
from heptascore.arrays import ArrowArray, StringArray
from heptascore.context import format_option
from heptascore.errors import HeptascoreError
from heptascore.options import FileOptions
from heptascore.reading.formats.dataframes import build_table_from_columns, convert_arrow_table, convert_pandas_frame
from heptascore.reading.raw_table import RawTable

_BATCH_ROW_COUNT = 20_000
_MAX_BATCH_BYTES = 100_000_000


def read_parquet(label: str, data: bytes, options: FileOptions) -> list[RawTable] | None:
    """Return the table in `data`, or None if it is not Parquet."""
    if not data.startswith(b"PAR1"):
        return None
    if options.get("sheet") is not None:
        raise HeptascoreError(f"{label} is a Parquet file, so it has no sheets. Leave out {format_option('sheet')}.")
    try:
        file = ParquetFile(pa.BufferReader(data))
        limits.enforce_shape(label, file.metadata.num_rows, file.metadata.num_columns)
        row_groups = map(file.metadata.row_group, range(file.num_row_groups))
        chunks = [row_group.column(index) for row_group in row_groups for index in range(row_group.num_columns)]
        uncompressed_bytes = sum(chunk.total_uncompressed_size for chunk in chunks)
        limits.enforce_limit(label, uncompressed_bytes, limits.MAX_UNPACKED_BYTES, "bytes unpacked")
        _enforce_delta_encoded_size(label, file, chunks)
        # Chunk sizes count a repeated string once, so such columns stay dictionary-encoded until they are measured.
        first_group_chunks = chunks[: file.metadata.num_columns]
        dictionary_columns = [chunk.path_in_schema for chunk in first_group_chunks if chunk.has_dictionary_page]
        file = ParquetFile(pa.BufferReader(data), read_dictionary=dictionary_columns)
        batches = _iter_batches(label, file)
        if _requires_pandas(file.schema_arrow):
            return [convert_pandas_frame(label, pa.Table.from_batches(batches, file.schema_arrow).to_pandas())]
        return [_convert_batches(label, batches, file.schema_arrow)]
    except HeptascoreError:
        raise
    except (pa.ArrowException, OSError, KeyError, TypeError, ValueError) as error:
        raise HeptascoreError(f"{label} is damaged, or is not a Parquet file ({error}). Export it again.") from None


def _requires_pandas(schema: pa.Schema) -> bool:
    """Return whether the pandas metadata of `schema` declares an index, or a type that is stored as other values."""
    metadata = schema.pandas_metadata
    if not metadata:
        return False
    # A stored index is listed by its column name, and a range index by a description.
    has_index = any(isinstance(index, str) or index["name"] is not None for index in metadata["index_columns"])
    return has_index or any(column["numpy_type"].startswith(("period", "interval")) for column in metadata["columns"])


def _iter_batches(label: str, file: ParquetFile) -> Iterator[pa.RecordBatch]:
    """Yield the batches of `file`. The size limit is enforced before each batch is decoded."""
    text_bytes = 0
    for batch in file.iter_batches(_BATCH_ROW_COUNT):
        text_bytes += sum(map(_count_decoded_text_bytes, batch.columns))
        limits.enforce_limit(label, text_bytes, limits.MAX_FILE_BYTES, "bytes of text, unpacked")
        yield batch


def _convert_batches(label: str, batches: Iterable[pa.RecordBatch], schema: pa.Schema) -> RawTable:
    batch_columns = [convert_arrow_table(label, pa.Table.from_batches([batch])).columns for batch in batches]
    empty_table = convert_arrow_table(label, schema.empty_table())
    columns = [pa.concat_arrays(chunks) for chunks in zip(*batch_columns, strict=True)]
    return build_table_from_columns(label, empty_table.header or (), columns or empty_table.columns)


def _enforce_delta_encoded_size(label: str, file: ParquetFile, chunks: Sequence[ColumnChunkMetaData]) -> None:
    """Enforce the size limit on delta-encoded string columns, which cannot be read without decoding them.

    Any one string may be as long as its chunk, so the batch size is derived from the chunk sizes.
    """
    max_chunk_bytes_by_column = Counter[str]()
    for chunk in chunks:
        if "DELTA_BYTE_ARRAY" in chunk.encodings:
            max_chunk_bytes_by_column |= Counter({chunk.path_in_schema: chunk.total_uncompressed_size})
    if not max_chunk_bytes_by_column:
        return
    batch_row_count = max(_MAX_BATCH_BYTES // max_chunk_bytes_by_column.total(), 1)
    text_bytes = 0
    for batch in file.iter_batches(batch_row_count, columns=list(max_chunk_bytes_by_column), use_threads=False):
        text_bytes += batch.nbytes
        limits.enforce_limit(label, text_bytes, limits.MAX_FILE_BYTES, "bytes of text, unpacked")


def _count_decoded_text_bytes(values: ArrowArray) -> int:
    if isinstance(values, pa.DictionaryArray):
        lengths = arrays.to_numpy(pc.binary_length(cast(StringArray, values.dictionary)))
        return int(lengths[arrays.to_numpy(values.indices.drop_null())].sum())
    if isinstance(values, pa.ExtensionArray):
        return _count_decoded_text_bytes(values.storage)
    if isinstance(values, pa.StructArray):
        return sum(map(_count_decoded_text_bytes, values.flatten()))
    if isinstance(values, pa.ListArray | pa.LargeListArray | pa.FixedSizeListArray):
        return _count_decoded_text_bytes(values.values)
    return 0 if pa.types.is_primitive(values.type) else values.nbytes
