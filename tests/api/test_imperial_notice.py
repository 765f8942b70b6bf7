"""A result has one notice if any of its marks was converted from feet and inches."""

import pytest
from support import CLEAN

import heptascore


@pytest.mark.parametrize(
    "arguments",
    [
        ["score", "-", "--contest", "heptathlon"],
        ["score", CLEAN, "--set", "Mia:HJ=5-04"],
        ["points", "HJ", "5-04"],
        ["points", "HJ", "5-04", "--working"],
    ],
)
def test_conversion_has_one_notice(cli, arguments):
    result = cli(*arguments, stdin="athlete,100mH,HJ,SP\nAna,15.10,5-04,31-04.5\nMia,15.30,5-02,30-00\n")
    assert (result.stdout + result.stderr).count("feet and inches") == 1


def test_metric_marks_have_no_notice(cli):
    result = cli("score", CLEAN)
    assert "feet and inches" not in result.stdout + result.stderr


def test_points_function_warns():
    with pytest.warns(UserWarning, match="rounded down to the centimetre"):
        assert heptascore.points("HJ", "5-04") == heptascore.points("HJ", 1.62)
