"""`need` asks for an athlete when a log cannot be read as one competition."""

import pytest

import heptascore

LOG_TEMPLATE = """\
Date,Meet,Athlete,Event,Mark
2026-03-20,Dual v North,Maya Torres,100H,16.10
2026-03-20,Dual v North,Maya Torres,High Jump,1.57
2026-03-20,Dual v North,Maya Torres,{extra_result}
2026-03-27,Dual v East,Maya Torres,100H,16.02
2026-03-27,Dual v East,Maya Torres,Long Jump,5.02
"""


@pytest.mark.filterwarnings("ignore::heptascore.HeptascoreWarning")
@pytest.mark.parametrize("extra_result", ["400m Hurdles,71.20", "4x100 Relay,51.20", "Hammer,35.00"])
def test_total_without_athlete_on_a_log_asks_for_the_athlete(tmp_path, extra_result):
    path = tmp_path / "log.csv"
    path.write_text(LOG_TEMPLATE.format(extra_result=extra_result), "utf-8")
    with pytest.raises(heptascore.HeptascoreError, match=r"^If this is a log .* add athlete"):
        heptascore.need(path, total=4000)
    assert len(heptascore.need(path, "Maya", total=4000).table) == 7


def test_other_errors_do_not_mention_a_log(tmp_path):
    with pytest.raises(heptascore.HeptascoreError) as error_info:
        heptascore.need(tmp_path / "missing.csv", total=4000)
    assert "is a log" not in str(error_info.value)
