"""Detect unsupported file formats, so that the error names the format."""

import re
import zlib
from contextlib import suppress

from heptascore.errors import HeptascoreError
from heptascore.options import FileOptions

_SIGNATURE_SEARCH_BYTES = 4000
_R_DATA_SIGNATURE = rb"RD[XAB]\d\n|[XAB]\n\0\0\0"
_DESCRIPTIONS_BY_SIGNATURE = {
    _R_DATA_SIGNATURE: "R data. In R, save the table with write.csv",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ": "compressed. Unpack it; or if it is R data, save the table with write.csv",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture. Ask for the results as text, or type them in",
    rb"(?s)[%\\].*?\\begin\{(?:tabular|longtable)": "LaTeX. Give the results as CSV, xlsx or a web page",
    rb"\{\\rtf": "an RTF document. Save it as text or as a web page",
    rb"(?s)PK\x03\x04.*?word/(?:_rels/)?document": "a Word document. Save it as text or as a web page",
}


def reject_unsupported_binary(label: str, data: bytes, options: FileOptions) -> None:
    """Raise `HeptascoreError` if `data` starts with the signature of an unsupported format."""
    prefix = data[:_SIGNATURE_SEARCH_BYTES]
    # R compresses its data files with gzip by default.
    with suppress(zlib.error):
        decompressed_prefix = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(prefix, 8)
        if re.match(_R_DATA_SIGNATURE, decompressed_prefix):
            prefix = decompressed_prefix
    for signature, description in _DESCRIPTIONS_BY_SIGNATURE.items():
        if re.match(signature, prefix):
            raise HeptascoreError(f"{label} is {description}.")


def reject_xml(label: str, data: bytes) -> None:
    if re.match(rb"\s*<(?:\?xml|[A-Za-z][\w:.-]*(?: [^<>]*)?>\s*<)", data):
        raise HeptascoreError(f"{label} is XML, which is not supported. Save the results as CSV or xlsx.")
