"""One synthetic competition in each format that meets publish, written by the tests' fixture generators."""

import importlib
import json
import random
import sys
from pathlib import Path

import matplotlib
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

sys.path.append(str(Path(__file__).parents[1] / "tests" / "reading"))
fixtures = importlib.import_module("hytek_fixtures")
layouts = importlib.import_module("meet_layouts")
_PDF_LINES_PER_PAGE = 70
_SHEETS_FORMAT = "xlsx, a sheet for each event"


def write_published_formats(directory, athlete_count, seed):
    """Write the competition in each format, and return the paths by the format's name."""
    generator = random.Random(seed)
    # The generated meet may have several contests, of which one is used.
    contest, field = max(fixtures.generate_meet(generator, athlete_count).items())
    meet = {contest: field}
    texts = {
        "Hy-Tek summary": fixtures.render_summary(generator, meet),
        "Hy-Tek sections": fixtures.render_sections(generator, meet),
        "HTML": fixtures.render_page(generator, meet),
        "OpenTrack": format_opentrack(contest, field),
    }
    competitions = layouts.generate_meet(generator, athlete_count)[:1]
    texts["HTML, a table for each event"] = layouts.render_event_page(generator, competitions)
    texts["Text, a block for each event"] = layouts.render_event_blocks(generator, competitions)
    texts["Free text"] = layouts.render_free_text(generator, competitions)
    paths = {format_name: directory / format_name for format_name in (*texts, "PDF", _SHEETS_FORMAT)}
    paths[_SHEETS_FORMAT].write_bytes(layouts.render_event_sheets(generator, competitions))
    for format_name, text in texts.items():
        paths[format_name].write_text(text, "utf-8")
    write_pdf(paths["PDF"], texts["Hy-Tek summary"])
    return paths


def write_pdf(path, text):
    lines = text.replace("\f", "").splitlines()
    with matplotlib.rc_context({"pdf.use14corefonts": True}), PdfPages(path) as pdf:
        for start in range(0, len(lines), _PDF_LINES_PER_PAGE):
            page_text = "\n".join(lines[start : start + _PDF_LINES_PER_PAGE])
            page = Figure((11, 8.5))
            page.text(0.02, 0.98, page_text, family="Courier", size=7, va="top", weight="medium")
            pdf.savefig(page)


def format_opentrack(contest, field):
    event_codes = [event[0] for event in fixtures.CONTESTS[contest]]
    entries = []
    for name, _, results, total in field:
        event_results = [
            {"eventCode": code, "performance": mark, "points": points}
            for code, (mark, points) in zip(event_codes, results, strict=True)
        ]
        entries.append({"familyName": name, "performance": str(total), "results": event_results})
    return json.dumps({"name": " ".join(contest), "eventCode": "HEP", "result": entries})
