"""Load the table that the `bests` option names."""

from heptascore.api.sources import Source, to_reader_source
from heptascore.options import ReadOptions
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.reading.loader import open_documents
from heptascore.reading.pipeline import load_bests


def read_bests(source: Source, sheet: str | int | None, loaded: LoadedCompetitions) -> LoadedCompetitions:
    """Return the personal bests in `source`, scored by the contest of `loaded`.

    The other options of `loaded` describe the competition's own file, so they do not apply.
    """
    options: ReadOptions = {"masters": loaded.competition.age_groups is not None, "sheet": sheet}
    documents, _ = open_documents(to_reader_source(source), options)
    return load_bests(documents[0], options, loaded.competition.contest)
