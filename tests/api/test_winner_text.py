"""The sentences on who is first in each ranking, and the caveats that a page repeats from the terminal."""

import html
import re

import pandas as pd
import pytest
from support import CLEAN, SEOUL, generate_field, get_shared_file, read_seoul_marks

import heptascore


def normalize_spaces(text):
    return " ".join(text.split())


def read_page_text(path):
    markup = re.sub(r"(?s)<(script|style|svg)\b.*?</\1>", "", path.read_text("utf-8"))
    return normalize_spaces(html.unescape(re.sub(r"<[^>]+>", " ", markup)))


@pytest.fixture
def render_report(tmp_path):
    def render(source, **options):
        heptascore.report(source, tmp_path / "report.html", resamples=20, **options)
        return read_page_text(tmp_path / "report.html")

    return render


def test_compare_opens_with_both_winners_and_then_defines_pc1(cli):
    paragraphs = list(map(normalize_spaces, cli("compare", SEOUL).stdout.split("\n\n")))
    assert paragraphs[1].startswith("Joyner-Kersee (USA) wins on points.")
    assert paragraphs[1].endswith("also puts Joyner-Kersee (USA) first.")
    assert paragraphs[2].startswith("Principal component analysis (PCA) finds")


def test_a_different_winner_is_named_with_its_cause(render_report):
    path = get_shared_file("rio-2016.csv")
    comparison = heptascore.compare(path, method="pc1")
    pca_winner = comparison.table.query("pca_rank == 1")["athlete"].item()
    for text in (normalize_spaces(repr(comparison)), render_report(path, method="pc1")):
        opening = text[: text.index("PC1")]
        assert re.search(rf"(?i)Thiam wins.* puts {pca_winner} first instead, and .*Thiam 11th", opening)
        assert "The main cause is the" in opening


def test_main_event_does_most_against_the_rivals_passed():
    for seed in range(3):
        field = generate_field(14, seed)
        comparison = heptascore.compare(field)
        table = comparison.table.merge(heptascore.score(field), on=["athlete", "total"]).set_index("athlete")
        per_unit = pd.Series(comparison.to_dict()["score"]["per_unit"])
        score_parts = table[per_unit.index] * per_unit / table["pca_score"].std()
        total_parts = table[per_unit.index + "_points"].set_axis(per_unit.index, axis=1) / table["total"].std()
        differences = (score_parts - total_parts).astype(float)
        for name, rank_change in table["rank_change"][table["rank_change"] != 0].items():
            explanation = heptascore.explain(field, name)
            rivals = explanation.to_dict()["passes" if rank_change > 0 else "falls_behind"]
            gaps = (differences.loc[name] - differences.loc[rivals].mean()) * rank_change
            assert explanation.main_event == gaps.idxmax()


@pytest.mark.parametrize(
    ("source", "options", "expected_text"),
    [(SEOUL, {"exclude": "Launa"}, "Launa (PNG)"), (CLEAN, {"method": "pc1"}, "only 4 athletes")],
)
def test_pages_repeat_the_caveats_of_the_fit(cli, tmp_path, source, options, expected_text):
    arguments = [f"--{name}={value}" for name, value in options.items()]
    caveat = next(notice for notice in heptascore.compare(source, **options).notices if expected_text in notice)
    for command in (["compare"], ["explain", "2"], ["report", "--resamples", 20]):
        path = tmp_path / f"{command[0]}.html"
        assert cli(command[0], source, *command[1:], *arguments, "-o", path).exit_code == 0
        assert caveat.split(". ")[0] in read_page_text(path)


def test_rows_chosen_by_a_filter_have_no_winner_and_no_findings(render_report):
    path = get_shared_file("rio-2016.csv")
    assert heptascore.check(path, where="Nat!=BEL").empty
    for text in (repr(heptascore.compare(path, where="Nat!=BEL")), render_report(path, where="Nat!=BEL")):
        assert "leads the selected rows" in normalize_spaces(text)
        assert " wins" not in text


def test_a_report_by_group_has_a_section_for_each_of_22_years(tmp_path):
    source = pd.concat(read_seoul_marks().assign(year=year) for year in range(2000, 2022))
    heptascore.report(source, tmp_path / "report.html", by="year")
    headings = re.findall(r"<h2[^>]*>(\d{4})", (tmp_path / "report.html").read_text("utf-8"))
    assert headings == [str(year) for year in range(2000, 2022)]


@pytest.mark.parametrize(
    ("dates", "expected_verb"),
    [
        (["2026-06-01", "2026-06-08"], "wins"),
        (["2026-06-01", "2026-06-09"], "leads the list"),
        (["01/06/2025", "01/06/2026"], "leads the list"),
        (["01/06/2026", "02/06/2026"], "wins"),
        (["2026-06-01", ""], "wins"),
    ],
)
def test_rows_dated_over_a_week_apart_have_no_winner(dates, expected_verb):
    source = pd.read_csv(CLEAN).assign(meet="Nationals", date=dates * 2)
    assert f"Ana Ruiz {expected_verb} on points" in repr(heptascore.compare(source))


@pytest.mark.parametrize(("athlete", "long_jump", "has_warning"), [("Ana Ruiz", 2.65, True), ("Ida Holm", 1.56, False)])
def test_report_warns_if_correcting_an_outlier_changes_the_leader(render_report, athlete, long_jump, has_warning):
    source = pd.read_csv(CLEAN, index_col="athlete")
    source.loc[athlete, "LJ"] = long_jump
    text = render_report(source)
    assert "The data may have errors" in text
    assert ("First place depends on a mark that may be wrong" in text) == has_warning


def test_sentences_say_when_ranks_leave_out_a_placed_athlete(render_report):
    assert "same for the athletes with every mark" in render_report(CLEAN, what_if="Ruiz:JT=NM")
    sentence = heptascore.explain(SEOUL, "Yuping", what_if="Joyner:JT=NM").sentence
    assert sentence.startswith("Yuping (CHN) is 16th overall. Among the athletes with every mark, Yuping (CHN) rises")
    assert "from 15th on points to 12th" in sentence


def test_parts_of_groups_have_no_winner():
    source = generate_field(12, 0).assign(year=[2025, 2026] * 6, club=["York"] * 8 + ["Oslo"] * 4)
    text = normalize_spaces(repr(heptascore.compare(source, by="year", where="club=York", table="groups")))
    assert "First place among the selected rows differs between the two rankings in" in text
    assert "winner" not in text


def test_pooled_shares_are_shown_below_a_truncated_table(cli, write_file):
    path = write_file(generate_field(40, 0).assign(meet=list(range(10)) * 4).to_csv(index=False))
    lines = cli("compare", path, "--by", "meet", "--table", "events").stdout.splitlines()
    assert sum(line.startswith("All groups  ") for line in lines) == 7
