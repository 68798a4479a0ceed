"""Every statistic of a few models of synthetic data, against R."""

from functools import partial

import pytest
from support import SYNTHETIC, load_cases

import purelinreg as plr

build_approx = partial(pytest.approx, rel=1e-9, abs=0)


TABLE = plr.read_csv(SYNTHETIC)


@pytest.mark.parametrize("name", load_cases("synthetic-r.json"))
def test_every_statistic_on_synthetic_data_equals_r(name):
    """The expected values are from R 4.2.2 and lmtest; Jarque-Bera was computed in R."""
    expected = load_cases("synthetic-r.json")[name]
    weights = TABLE["w"] if expected.pop("weighted") else None
    model = plr.fit(TABLE, formula=expected.pop("formula"), weights=weights)
    table, rows = plr.summary(model), plr.anova(model).rows
    diagnosis = plr.diagnose(model, TABLE, weights=weights)
    tests = {name: getattr(diagnosis, name) for name in ("reset", "breusch_pagan", "jarque_bera")}
    actual = {
        "estimates": [term.estimate for term in table.terms],
        "standard_errors": [term.standard_error for term in table.terms],
        "p": [term.p for term in table.terms],
        "adjusted_r_squared": [table.adjusted_r_squared],
        "f": [table.f, table.f_p],
        "anova_sums": [row.sum_of_squares for row in rows],
        "anova_p": [row.p for row in rows[:-1]],
        "leverage": diagnosis.leverage[:3],
        "cooks_distance": diagnosis.cooks_distance[:3],
        "studentized": diagnosis.studentized_residuals[:3],
        "durbin_watson": [diagnosis.durbin_watson.statistic],
        **{name: [test.statistic, test.p] for name, test in tests.items()},
    }
    for statistic, values in expected.items():
        assert actual[statistic] == build_approx(values), statistic
