"""The text layer of a PDF file."""

import io
import logging
import re
from collections import Counter

lazy import pypdf

from heptascore import limits
from heptascore.errors import HeptascoreError
from heptascore.text import quote_text, replace_control_characters
lazy from heptascore.reading.formats.pdf.geometry import PageGeometry
lazy from heptascore.reading.formats.pdf.strikes import find_struck_text
lazy from heptascore.reading.formats.pdf.visibility import find_invisible_text, has_large_picture

_BLANK_CHARACTERS = re.compile(r"[\s\x00-\x1f]+")
_RIGHT_ANGLES = (0, 90, 180, 270)
# Curves, as in text that was converted to outlines, and inline images.
_GRAPHICS_OPERATORS = (b"c", b"INLINE IMAGE")


def extract_pdf_text(label: str, data: bytes) -> bytes | None:
    """Return the text as UTF-8, laid out as it is printed, or None if `data` is not a PDF."""
    if b"%PDF-" not in data[:1024]:
        return None
    limits.enforce_limit(label, len(data), limits.MAX_PAGE_BYTES, "bytes of PDF")
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        # By default, pypdf returns whatever it can recover of a corrupt stream.
        with pypdf.apply_configuration(zlib_maximum_recovery_input_length=0):
            page_texts = _extract_page_texts(label, data)
    except HeptascoreError:
        raise
    except pypdf.errors.FileNotDecryptedError:
        raise HeptascoreError(f"{label} is a PDF with a password. Save a copy without one.") from None
    except Exception as error:  # pypdf raises arbitrary exception types for a corrupt file
        raise HeptascoreError(
            f"{label} is a PDF that is damaged or locked ({replace_control_characters(str(error))}). Save it again."
        ) from None
    if not any(map(str.strip, page_texts)):
        raise _build_scan_error(label)
    return "\n".join(page_texts).encode(errors="replace")


def _extract_page_texts(label: str, data: bytes) -> list[str]:
    pages = pypdf.PdfReader(io.BytesIO(data)).pages
    limits.enforce_limit(label, len(pages), limits.MAX_PDF_PAGES, "pages")
    page_texts = []
    character_count = 0
    for page_number, page in enumerate(pages, 1):
        text = _extract_page_text(f"Page {page_number} of {label}", page) if "/Contents" in page else ""
        character_count += len(text)
        limits.enforce_limit(label, character_count, limits.MAX_PAGE_BYTES, "characters")
        page_texts.append(text)
    return page_texts


def _extract_page_text(label: str, page: pypdf.PageObject) -> str:
    """Return the text of `page` in each direction, starting with the one that is displayed upright.

    Layout mode omits rotated text and fonts without a character map. Plain mode omits neither, so it detects a loss.
    """
    _cache_content(page)
    geometry = PageGeometry(page)
    missing_characters = _count_characters(geometry.extract_text())
    if not missing_characters and _has_graphics(page):
        raise _build_scan_error(label)
    _reject_misleading_text_layer(label, geometry)
    texts = []
    for angle in _RIGHT_ANGLES:
        text = _rotate_content(page, page.rotation + angle).extract_text(extraction_mode="layout")
        if text.strip():
            texts.append(text)
        missing_characters -= _count_characters(text.replace("\N{REPLACEMENT CHARACTER}", ""))
        if not missing_characters:
            return "\n".join(texts)
    raise HeptascoreError(f"{label} has text that cannot be decoded. Ask for the results as text, or type them in.")


def _cache_content(page: pypdf.PageObject) -> None:
    """Replace the content of `page` with a stream that keeps its operations, so that it is parsed only once."""
    if (content := page.get_contents()) is not None:
        content.forced_encoding = "bytes"
        page[pypdf.generic.NameObject("/Contents")] = content


def _reject_misleading_text_layer(label: str, geometry: PageGeometry) -> None:
    """Raise `HeptascoreError` if the text layer may have other results than the page shows."""
    if struck_text := find_struck_text(geometry):
        raise HeptascoreError(
            f"{label} has struck-out text in the line {quote_text(struck_text)}. "
            "Copy the results into a text file, and delete the struck-out text."
        )
    if invisible_text := find_invisible_text(geometry):
        raise HeptascoreError(
            f"{label} has white text on a white background in the line {quote_text(invisible_text)}. "
            "Copy the results into a text file, and delete that text unless it counts."
        )
    if has_large_picture(geometry):
        raise HeptascoreError(
            f"{label} has a large picture beside its text, which may hold results and cannot be read. "
            "Copy the text into a text file, and type in any results that the picture has."
        )


def _count_characters(text: str) -> Counter[str]:
    return Counter(_BLANK_CHARACTERS.sub("", text))


def _has_graphics(page: pypdf.PageObject) -> bool:
    content = page.get_contents()
    operations = [] if content is None else content.operations
    return "/XObject" in page.get("/Resources", {}) or any(name in _GRAPHICS_OPERATORS for _, name in operations)


def _rotate_content(page: pypdf.PageObject, angle: int) -> pypdf.PageObject:
    """Return a page with the content of `page` rotated clockwise by `angle`, in degrees."""
    if angle % 360 == 0:
        return page
    rotated_page = pypdf.PdfWriter().add_page(page, excluded_keys=["/Annots"])
    rotated_page.rotation = angle
    rotated_page.transfer_rotation_to_content()
    return rotated_page


def _build_scan_error(label: str) -> HeptascoreError:
    return HeptascoreError(
        f"{label} is a scan: a PDF with no text in it. Ask for the results as text, or type them in."
    )
