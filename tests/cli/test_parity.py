"""The command line and Python take the same options and give the same rows."""

import inspect
import io

import pandas as pd
import pytest
from support import COMMANDS, FILES_DIRECTORY, SEOUL

import heptascore
from heptascore import HeptascoreError

CALLS = [
    (
        "score",
        "--after LJ --set Launa:HJ=1.90 --tie-break",
        {"after": "LJ", "what_if": "Launa:HJ=1.90", "tie_break": True},
    ),
    ("score", "--running --hand-timed 200m --hand-timed 800m", {"running": True, "hand_timed": ["200m", "800m"]}),
    ("score", "--athlete John --map total=ignore", {"athlete": "John", "map": {"total": "ignore"}}),
    ("compare", "--method equal --exclude Launa --sort pca", {"method": "equal", "exclude": "Launa", "sort": "pca"}),
    ("compare", "--no-scale --recorded-totals", {"scale": False, "recorded_totals": True}),
    ("check", "--where total=6252", {"where": {"total": 6252}}),
    ("explain", "Yuping --exclude Launa", {"name": "Yuping", "exclude": "Launa"}),
    ("stability", "--resamples 50 --seed 3 --exclude Launa", {"resamples": 50, "seed": 3, "exclude": "Launa"}),
    (
        "pca",
        "--table scores --columns HJ,LJ,SP --exclude 26",
        {"table": "scores", "columns": "HJ,LJ,SP", "exclude": 26},
    ),
    ("need", "--after JT --athlete John --beat Behmer", {"after": "JT", "athlete": "John", "beat": "Behmer"}),
    ("need", "--after JT --total 6500 --heat-size 8", {"after": "JT", "total": 6500, "heat_size": 8}),
    ("project", "--after SP --bests sample:seoul", {"after": "SP", "bests": "sample:seoul"}),
]


def get_function(command):
    return getattr(heptascore, "fit_pca" if command == "pca" else command)


@pytest.mark.parametrize("command", [name for name in COMMANDS if name != "serve"])
def test_cli_and_python_have_the_same_options(command):
    python_names = set(inspect.signature(get_function(command)).parameters) - {"marks", "data"}
    cli_names = {
        parameter.name.replace("sources", "source").replace("id_column", "id") for parameter in COMMANDS[command].params
    }
    export_names = inspect.signature(heptascore.PCA.export).parameters
    assert python_names <= cli_names
    assert cli_names - python_names <= {*export_names, "watch", "source"}


@pytest.mark.parametrize(("command", "arguments", "options"), CALLS)
def test_cli_and_python_have_the_same_rows(cli, command, arguments, options):
    result = get_function(command)(SEOUL, marks="text", **options)
    rows = result if isinstance(result, pd.DataFrame) else result.table
    cli_csv = cli(command, SEOUL, *arguments.split(), "--format", "csv").stdout
    assert len(rows)
    python_csv = rows.to_csv(index=False)
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(python_csv)), pd.read_csv(io.StringIO(cli_csv)))


@pytest.mark.parametrize(("command", "name"), [("export", "out.csv"), ("report", "out.html")])
def test_cli_and_python_have_the_same_files(cli, tmp_path, command, name):
    arguments = ["--method", "equal", "--exclude", "Launa", "--recorded-totals"]
    cli_path = tmp_path / f"cli-{name}"
    python_path = tmp_path / f"python-{name}"
    default_path = tmp_path / f"default-{name}"
    assert cli(command, SEOUL, "-o", cli_path, *arguments).exit_code == 0
    get_function(command)(SEOUL, python_path, method="equal", exclude="Launa", recorded_totals=True)
    get_function(command)(SEOUL, default_path)
    assert cli_path.read_text("utf-8") == python_path.read_text("utf-8") != default_path.read_text("utf-8")


def test_a_message_names_an_option_as_its_caller_writes_it(cli):
    assert "--set takes" in cli("score", SEOUL, "--set", "x").stderr
    assert "use --skip-invalid to" in cli("score", FILES_DIRECTORY / "bad-cells.csv").stderr
    with pytest.raises(HeptascoreError, match="what_if= takes"):
        heptascore.score(SEOUL, what_if="x")
    with pytest.raises(HeptascoreError, match="use skip_invalid=True to"):
        heptascore.score(FILES_DIRECTORY / "bad-cells.csv")
    with pytest.raises(TypeError, match=r"score.*'method'"):
        heptascore.score(SEOUL, method="equal")
