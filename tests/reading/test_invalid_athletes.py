"""With `--skip-invalid`, an athlete with a cell error has no place, whichever of her cells is invalid."""

HEADER = "Name,100mH,HJ,SP,200m,LJ,JT,800m"
ANA = "Ana Ruiz,13.60,2.01,14.80,24.10,6.20,45.00,2:08.02"
MIA = "Mia Berg,14.05,1.77,13.12,25.03,5.86,41.66,2:15.40"
EVA = "Eva Lind,13.90,1.80,13.40,24.80,5.95,36.10,2:16.81"
IDA = "Ida Holm,14.42,1.65,11.90,25.55,5.61,35.04,2:20.00"


def score_valid_rows(cli, path):
    result = cli("score", path, "--skip-invalid", "--format", "json")
    assert "An athlete has no place" in result.stderr
    return result.json["athletes"]


def get_places(athletes):
    return {row["athlete"]: row["place"] for row in athletes}


def format_html_row(line):
    cells = "".join(f"<td>{cell}</td>" for cell in line.split(","))
    return f"<tr>{cells}</tr>"


def test_athlete_with_rejected_total_has_no_place(cli, tmp_path):
    lines = [f"{HEADER},Total", f"{ANA},6775", f"{MIA},5800", f"{EVA},5700", f"{IDA},5334"]
    path = tmp_path / "results.html"
    path.write_text(f"<table>{''.join(map(format_html_row, lines))}</table>")
    places = get_places(score_valid_rows(cli, path))
    assert places == {"Ana Ruiz": 1, "Ida Holm": 2, "Mia Berg": None, "Eva Lind": None}


def test_athlete_with_rejected_place_has_no_place(cli, tmp_path):
    path = tmp_path / "results.csv"
    path.write_text(f"Place,{HEADER}\n1,{ANA}\nxyz,{MIA}\n2,{IDA}\n")
    assert get_places(score_valid_rows(cli, path)) == {"Ana Ruiz": 1, "Ida Holm": 2, "Mia Berg": None}


def test_rejected_place_does_not_start_later_events(cli, tmp_path):
    path = tmp_path / "results.csv"
    path.write_text(
        f"Place,{HEADER}\n1,Ana Ruiz,13.60,2.01,,,,,\nxyz,Mia Berg,14.05,1.77,,,,,\n2,Ida Holm,14.42,1.65,,,,,\n"
    )
    assert get_places(score_valid_rows(cli, path)) == {"Ana Ruiz": 1, "Ida Holm": 2, "Mia Berg": None}
