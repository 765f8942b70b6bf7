"""Published output holds no private cell, no directory and no option."""

import html
import re
import tomllib

import openpyxl
import pytest
from support import CASES_DIRECTORY, CLEAN_ROWS, CLEAN_TEXT, SEOUL, format_rows, format_with_column

PRIVACY_DIRECTORY = CASES_DIRECTORY / "privacy"
CASES = tomllib.loads((PRIVACY_DIRECTORY / "results.toml").read_text("utf-8"))
PRIVATE_DIRECTORY_NAME = "confidential"
EXTENSIONS = ("html", "txt", "md", "tex", "xlsx")
# In these commands, BESTS stands for the path of a table of personal bests.
BESTS = "bests.csv"
GROUP_COMMANDS = [
    ["score"],
    ["score", "--running"],
    ["score", "--athlete", "Ana"],
    ["check"],
    ["compare"],
    ["compare", "--table", "groups"],
    ["compare", "--table", "events"],
    ["export"],
    ["export", "--table", "scores"],
    ["report"],
]
SINGLE_COMMANDS = [
    *GROUP_COMMANDS,
    ["explain", "Ana"],
    ["need", "--after", "JT", "--total", "7000", "--bests", BESTS],
    ["need", "--athlete", "Ana", "--total", "7000", "--after", "JT"],
    ["need", "--athlete", "Ana", "--total", "7000", "--after", "SP", "--bests", BESTS],
    ["project", "--after", "SP", "--bests", BESTS],
]
CLI_OPTION = re.compile(r"(?<![\w-])--[a-z]{2}|`heptascore")


def read_published_text(path):
    """Return all the text of a published file, without the escapes and line breaks that could split a word."""
    if path.suffix == ".xlsx":
        workbook = openpyxl.load_workbook(path)
        cells = [str(cell) for sheet in workbook for row in sheet.values for cell in row]
        return " ".join([*workbook.sheetnames, *cells])
    text = path.read_text("utf-8")
    if path.suffix == ".html":
        text = html.unescape(re.sub(r'(?s)<(style|script)>.*?</\1>| style="[^"]*"', "", text))
    return " ".join(text.replace("-{}-", "--").replace("\\", "").split())


@pytest.fixture
def write_input(tmp_path):
    """Return a function that writes a file below a directory whose name is private, and returns its path."""

    def write_input(text, relative_path="results.csv"):
        path = tmp_path / PRIVATE_DIRECTORY_NAME / relative_path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
        return path

    return write_input


@pytest.fixture
def find_leaks(cli, tmp_path, write_input):
    """Return a function that runs commands in every published format, and lists the private text in their output."""
    bests_path = write_input(CLEAN_TEXT, BESTS)

    def find_leaks(commands, sources, options, private_texts):
        leaks = []
        for name, *arguments in commands:
            arguments = [bests_path if argument == BESTS else argument for argument in arguments]
            for extension in ("html",) if name == "report" else EXTENSIONS:
                path = tmp_path / f"output.{extension}"
                path.unlink(missing_ok=True)
                result = cli(name, *sources, *arguments, *options, "-o", path)
                assert path.exists(), (name, arguments, result.stderr)
                text = read_published_text(path)
                leaked_texts = [private for private in (*private_texts, PRIVATE_DIRECTORY_NAME) if private in text]
                leaks += [(name, extension, leaked) for leaked in (*leaked_texts, *CLI_OPTION.findall(text))]
        return leaks

    return find_leaks


def read_case(name):
    return (PRIVACY_DIRECTORY / name).read_text("utf-8")


def get_case_options(name, *extra_options):
    options = CASES[name].get("options", [])
    return [*options, *(option for option in extra_options if option not in options)]


def select_commands(*excluded_names):
    return [command for command in GROUP_COMMANDS if command[0] not in excluded_names]


@pytest.mark.parametrize("extra_options", [[], ["--skip-invalid"]], ids=["plain", "skip-invalid"])
@pytest.mark.parametrize("name", CASES)
def test_one_competition_publishes_no_private_text(find_leaks, write_input, name, extra_options):
    source = write_input(read_case(name))
    options = get_case_options(name, *extra_options)
    assert find_leaks(SINGLE_COMMANDS, [source], options, CASES[name]["absent"]) == []


@pytest.mark.parametrize("name", CASES)
def test_groups_publish_no_private_text(find_leaks, write_input, name):
    sources = [write_input(read_case(name), file_name) for file_name in ("spring.csv", "autumn.csv")]
    sources.append(write_input("Call Jo Fox on 07700 900789\n", "unreadable.csv"))
    options = get_case_options(name, "--skip-invalid")
    assert find_leaks(select_commands("report"), sources, options, [*CASES[name]["absent"], "900789"]) == []


def test_inputs_with_one_file_name_publish_no_directory(find_leaks, write_input):
    sources = [write_input(CLEAN_TEXT, f"{directory}/results.csv") for directory in ("jo-fox", "al-roe")]
    assert find_leaks(select_commands("report"), sources, [], ["jo-fox", "al-roe"]) == []


def test_invalid_cells_of_one_file_of_groups_are_not_published(find_leaks, write_input):
    rows = [["meet", *CLEAN_ROWS[0], "total"]]
    rows += [[f"Meet {number}", *row, ""] for number in range(13) for row in CLEAN_ROWS[1:]]
    rows[2][3] = "asthma"
    rows[7][-1] = "unpaid"
    source = write_input(format_rows(rows))
    assert find_leaks(GROUP_COMMANDS, [source], ["--by", "meet", "--skip-invalid"], ["asthma", "unpaid"]) == []


def test_large_field_commands_publish_no_private_text(find_leaks, write_input):
    lines = SEOUL.read_text("utf-8").splitlines()
    lines[3] = lines[3].replace("1.83", "asthma")
    source = write_input("\n".join(["Fenmoor Games", "Entries to Jo Fox on 07700 900456", *lines]))
    commands = [["stability", "--resamples", "20"], ["report", "--resamples", "20"], ["pca"]]
    assert find_leaks(commands, [source], ["--skip-invalid"], ["asthma", "900456"]) == []


def test_team_standings_publish_no_private_text(find_leaks, write_input):
    source = write_input(read_case("private-note.csv"))
    assert find_leaks([["score", "--teams", "2"]], [source], [], CASES["private-note.csv"]["absent"]) == []


def test_invalid_cell_is_published_without_its_content(cli, write_input, tmp_path):
    source = write_input(CLEAN_TEXT.replace("41.66", "asthma"))
    cli("check", source, "-o", tmp_path / "findings.md")
    text = read_published_text(tmp_path / "findings.md")
    assert "1 finding in results.csv" in text
    assert re.search(r"Mia Berg \| JT could not be read", text)


@pytest.mark.parametrize("format_name", ["table", "csv", "json"])
def test_caller_sees_the_content_of_an_invalid_cell(cli, write_input, format_name):
    source = write_input(CLEAN_TEXT.replace("41.66", "asthma"))
    assert "asthma" in cli("check", source, "--format", format_name).stdout


@pytest.fixture
def source_with_private_columns(write_input):
    extra_cells = [["DOB", "medical", "club"], *[["2009-03-10", "asthma", "York"]] * 3, ["2008-11-12", "gout", "Oslo"]]
    return write_input(format_rows([*row, *cells] for row, cells in zip(CLEAN_ROWS, extra_cells, strict=True)))


@pytest.mark.parametrize("condition", ["DOB=2009-03-10", "DOB>=2009-03-10", "DOB!=2008-11-12", "medical=asthma"])
def test_filter_on_a_private_column_omits_its_value(find_leaks, source_with_private_columns, condition):
    private_texts = ["2009-03", "2008-11", "asthma"]
    assert find_leaks([["score"]], [source_with_private_columns], ["--where", condition], private_texts) == []


@pytest.mark.parametrize(
    ("options", "expected_text"),
    [
        (["--where", "club=York"], 'club is "York"'),
        (["--where", "HJ>1.70"], 'HJ is above "1.70"'),
        (["--where", "medical=asthma", "--keep", "medical"], 'medical is "asthma"'),
        (["--where", "medical!=gout"], "medical is not a chosen value"),
    ],
)
def test_filter_is_described(cli, source_with_private_columns, tmp_path, options, expected_text):
    cli("score", source_with_private_columns, *options, "-o", tmp_path / "results.txt")
    assert expected_text in read_published_text(tmp_path / "results.txt")


@pytest.mark.parametrize(
    "contact_line",
    ["Contact: Jo Fox 07700 900456", "Jo Fox +44 (0)20 7946 2012", "Jo Fox 06 39 98 12 34", "Jo Fox jo@example.org"],
)
def test_contact_line_is_neither_a_title_nor_a_section_label(find_leaks, write_input, contact_line):
    for text in (
        f"{contact_line}\nFenmoor Games\n{CLEAN_TEXT}",
        f"Senior Women\n{contact_line}\n{CLEAN_TEXT}\nU20 Women\n{contact_line}9\n{CLEAN_TEXT}",
    ):
        assert find_leaks([["score"]], [write_input(text)], [], ["Jo Fox"]) == []


@pytest.mark.parametrize(
    ("lines", "expected_title"),
    [
        (["Jo Fox 07700 900456", "Fenmoor Games"], "Fenmoor Games"),
        (["Fenmoor Games 12-13.06.2026"], "Fenmoor Games 12-13.06.2026"),
        (["Fenmoor Games", "Ask Jo Fox", "Senior Women"], "Fenmoor Games, Senior Women"),
        (["Fenmoor Games", "Two of the women are injured"], "Fenmoor Games"),
    ],
)
def test_title_is_the_first_line_and_the_class(cli, write_input, lines, expected_title):
    source = write_input("\n".join([*lines, CLEAN_TEXT]))
    assert cli("score", source).stdout.splitlines()[0] == expected_title


@pytest.mark.parametrize(("options", "has_ages"), [([], False), (["--keep", "age"], True)])
@pytest.mark.parametrize("command", ["score", "compare", "export"])
def test_a_workbook_has_ages_only_on_request(cli, write_file, tmp_path, command, options, has_ages):
    path = tmp_path / "results.xlsx"
    cli(command, write_file(format_with_column("age", [14, 15, 16, 17])), "-o", path, *options)
    cells = {cell for sheet in openpyxl.load_workbook(path) for row in sheet.values for cell in row}
    assert "Ana Ruiz" in cells
    assert ("Age" in cells) == has_ages
