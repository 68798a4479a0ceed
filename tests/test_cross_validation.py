"""The overall scores of a cross-validation are those of the pooled predictions."""

import pytest
from support import ROOT

import purelinreg as plr


def test_leave_one_out_pools_the_held_out_predictions():
    x, y = [1, 2, 3, 4, 5, 6], [2, 5, 5, 9, 8, 15]
    result = plr.cross_validate(x, y, folds=6)
    held_out = [plr.fit(x[:i] + x[i + 1 :], y[:i] + y[i + 1 :]).predict(x[i]) for i in range(6)]
    assert result.rmse == pytest.approx(2.541371722093395, rel=1e-15)
    assert result.r_squared == pytest.approx(plr.r2_score(y, held_out))
    assert result.mae == pytest.approx(plr.mean_absolute_error(y, held_out))


def test_a_sorted_file_has_a_pooled_r_squared(cli):
    result = cli.get_json("fit", ROOT / "examples" / "salaries.csv", "--folds", 5)[
        "cross_validation"
    ]
    assert round(result["r_squared"], 4) == 0.8977
    assert round(sum(fold["r_squared"] for fold in result["folds"]) / 5, 4) == 0.1288
