"""Decode an HTML page with the encoding that it declares."""

from contextlib import suppress
from email.message import Message

import lxml.etree
import webencodings
from charset_normalizer.utils import any_specified_encoding

_DECLARATION_XPATH = "//meta[@charset or translate(@http-equiv, 'CONTEYP', 'conteyp') = 'content-type']"


def decode_as_declared(data: bytes) -> str | None:
    """Return the text of the page, or None if it is valid UTF-8 or declares no encoding that decodes it."""
    with suppress(UnicodeDecodeError):
        data.decode()
        return None
    # As in a browser, a name such as ISO-8859-1 denotes its Windows superset.
    encoding = webencodings.lookup(_find_declared_encoding(data))
    # A declaration that is readable as ASCII is not in UTF-16.
    if encoding is None or encoding.name.startswith("utf-16"):
        return None
    try:
        return encoding.codec_info.decode(data)[0]
    except UnicodeDecodeError:
        return None


def _find_declared_encoding(data: bytes) -> str:
    """Return the encoding name in a `meta` element or in the XML declaration, or ""."""
    head = data.lower().partition(b"<table")[0]
    root = lxml.etree.fromstring(head + b"<br>", lxml.etree.HTMLParser(encoding="iso-8859-1"))
    for element in [] if root is None else root.xpath(_DECLARATION_XPATH):
        header = Message()
        header["Content-Type"] = element.get("content", "")
        if name := element.get("charset") or header.get_content_charset():
            return str(name)
    xml_declaration = data.partition(b"?>")[0] if data.startswith(b"<?xml") else b""
    return (any_specified_encoding(xml_declaration) or "").replace("_", "-")
