"""The arguments, options and groups of options that several commands share."""

from typing import Annotated, TypedDict

from typer import Argument, Option

from heptascore.choices import FormatName, MethodChoice, SortOrder

READING_PANEL = "Input"
RULES_PANEL = "Scoring rules"
SCORE_PANEL = "PCA score"
OUTPUT_PANEL = "Output"
CONTEST_HELP = "The contest to score: heptathlon, decathlon, indoor-pentathlon and so on, or a .toml file."
SCALE_HELP = "Fit the correlation matrix (the default). --no-scale fits the covariance matrix."
_SOURCE_HELP = (
    "The results file: CSV, text, workbook, web page, PDF, JSON or Parquet. "
    "Use - for standard input, or sample:seoul for sample data."
)

SourceArgument = Annotated[str, Argument(metavar="FILE", help=_SOURCE_HELP)]
SourcesArgument = Annotated[list[str], Argument(metavar="FILE", help=_SOURCE_HELP)]
OutputPathOption = Annotated[
    str | None,
    Option(
        "--output",
        "-o",
        metavar="FILE",
        help="Write to this file. Its extension selects the format.",
        rich_help_panel=OUTPUT_PANEL,
    ),
]
TitleOption = Annotated[
    str | None,
    Option(
        metavar="TEXT",
        help="The title of the output. Default: the input's title, sheet name or file name.",
        rich_help_panel=OUTPUT_PANEL,
    ),
]
ForceOption = Annotated[
    bool, Option("--force", help="Replace the output file if it exists.", rich_help_panel=OUTPUT_PANEL)
]
WatchOption = Annotated[
    bool,
    Option(
        "--watch",
        help="Rewrite the output whenever the input file is saved, until you press Ctrl-C.",
        rich_help_panel=OUTPUT_PANEL,
    ),
]
SortOption = Annotated[SortOrder, Option(help="Sort the rows by this ranking.", rich_help_panel=OUTPUT_PANEL)]
RecordedTotalsOption = Annotated[
    bool,
    Option(
        "--recorded-totals",
        help="Use the totals in the file instead of computing them from the marks.",
        rich_help_panel=SCORE_PANEL,
    ),
]
ResamplesOption = Annotated[
    int | None, Option(metavar="N", help="The number of bootstrap resamples.", show_default="2000")
]
SeedOption = Annotated[int, Option(metavar="N", min=0, help="The seed of the random number generator.")]


class ReadOptions(TypedDict, total=False):
    """How a source is read and scored."""

    sheet: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="Read only this workbook sheet or web page table, by name or number.",
            rich_help_panel=READING_PANEL,
        ),
    ]
    encoding: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="The text encoding, if it is not UTF-8, UTF-16 or Windows-1252.",
            rich_help_panel=READING_PANEL,
        ),
    ]
    where: Annotated[
        list[str],
        Option(
            metavar="COLUMN=VALUE",
            help="Keep only the matching rows. The operators are =, !=, <, <=, > and >=. "
            "group=NAME selects one of several competitions. Repeatable.",
            rich_help_panel=READING_PANEL,
        ),
    ]
    map: Annotated[
        list[str],
        Option(
            metavar="HEADER=NAME",
            help="Read the column HEADER as an event or a role, such as HJ or athlete. Repeatable.",
            rich_help_panel=READING_PANEL,
        ),
    ]
    names: Annotated[
        list[str],
        Option(metavar="A,B,C", help="The column names, if the file has no header row.", rich_help_panel=READING_PANEL),
    ]
    skip_invalid: Annotated[
        bool,
        Option(
            "--skip-invalid",
            help="Skip invalid cells and unreadable competitions, and list them.",
            rich_help_panel=READING_PANEL,
        ),
    ]
    by: Annotated[
        list[str],
        Option(
            metavar="COLUMN",
            help="Score a separate competition for each value of a column. Repeatable.",
            rich_help_panel=READING_PANEL,
        ),
    ]
    keep: Annotated[
        list[str],
        Option(metavar="COLUMN", help="Copy a column to the output. Repeatable.", rich_help_panel=READING_PANEL),
    ]
    contest: Annotated[
        list[str],
        Option(
            metavar="NAME",
            help=f"{CONTEST_HELP} Repeatable. Default: inferred from the columns.",
            rich_help_panel=RULES_PANEL,
        ),
    ]
    hand_timed: Annotated[
        list[str],
        Option(
            metavar="EVENT",
            help="Treat this race as hand-timed. Use all for every race, or none to ignore an ambiguous note. "
            "Repeatable.",
            rich_help_panel=RULES_PANEL,
        ),
    ]
    masters: Annotated[
        bool,
        Option(
            "--masters",
            help="Apply the World Masters Athletics 2023 age factors to athletes aged 35 or over.",
            rich_help_panel=RULES_PANEL,
        ),
    ]
    date: Annotated[
        str | None,
        Option(
            "--date",
            metavar="DATE",
            help="The meet's first day, for computing ages from dates of birth.",
            rich_help_panel=RULES_PANEL,
        ),
    ]
    tie_break: Annotated[
        bool,
        Option(
            "--tie-break",
            help="Break ties by the former Rule 200.12. By default, equal totals share a place.",
            rich_help_panel=RULES_PANEL,
        ),
    ]
    after: Annotated[
        str | None,
        Option(metavar="EVENT", help="Use only the marks up to and including this event.", rich_help_panel=RULES_PANEL),
    ]
    what_if: Annotated[
        list[str],
        Option(
            "--set",
            metavar="NAME:EVENT=MARK",
            help="Replace a mark with a hypothetical one, without changing the file. Repeatable.",
            rich_help_panel=RULES_PANEL,
        ),
    ]


class FitOptions(TypedDict, total=False):
    """How a field's own PCA is fitted."""

    scale: Annotated[bool, Option(help=SCALE_HELP, show_default=False, rich_help_panel=SCORE_PANEL)]
    exclude: Annotated[
        list[str],
        Option(
            metavar="NAME",
            help="Omit this athlete from the PCA fit, but still rank her. Repeatable.",
            rich_help_panel=SCORE_PANEL,
        ),
    ]


class ScoreOptions(FitOptions, total=False):
    """Which PCA score ranks the athletes."""

    method: Annotated[
        MethodChoice,
        Option(
            metavar="NAME",
            help="How the score weights the events. pc1 uses the first principal component of this competition, "
            "and reference uses that of a population of published results. nonnegative maximises the variance "
            "with no negative weight, and equal uses equal weights. The default, auto, selects pc1, reference "
            "or equal so that a better mark never lowers the score.",
            rich_help_panel=SCORE_PANEL,
        ),
    ]
    model: Annotated[
        str | None,
        Option(metavar="FILE", help="Use a PCA model saved by pca --save-model.", rich_help_panel=SCORE_PANEL),
    ]


class OutputOptions(TypedDict, total=False):
    """How a result is written."""

    format: Annotated[
        FormatName,
        Option(
            metavar="NAME",
            case_sensitive=False,
            help="The output format: table (the default), csv, tsv, json, markdown, latex, html or xlsx.",
            rich_help_panel=OUTPUT_PANEL,
        ),
    ]
    top: Annotated[
        int | None,
        Option(
            metavar="N",
            min=0,
            help="Write only the first N rows, or all for 0. The terminal shows 50 by default.",
            rich_help_panel=OUTPUT_PANEL,
        ),
    ]
    title: TitleOption
    force: ForceOption
