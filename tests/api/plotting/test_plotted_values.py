"""Each plot shows the right values on the right axes. The expected values are textbook formulas."""

import math
from datetime import datetime
from statistics import NormalDist

import pytest
from figure_reader import read_panel, read_panels
from support import X, Y, contains_terms, get_labels, parse_csv

import purelinreg as plr

# For the five points, ŷ = x + 1.4, s² = 3.2 / 3, x̄ = 3 and Sxx = 10.
FITTED, RESIDUALS = [2.4, 3.4, 4.4, 5.4, 6.4], [-0.4, 0.6, 0.6, -1.4, 0.6]
LEVERAGES = [0.6, 0.3, 0.2, 0.3, 0.6]
STANDARDIZED = [e / math.sqrt(3.2 / 3 * (1 - h)) for e, h in zip(RESIDUALS, LEVERAGES, strict=True)]
CRITICAL_T = {0.8: 1.637744, 0.95: 3.182446}  # for 3 degrees of freedom

# The columns a and b are orthogonal, so ŷ = 7 + 2a + 3b, and each marginal slope is the same.
FACTORIAL = {"a": [-1, 1, -1, 1], "b": [-1, -1, 1, 1]}, [3, 5, 7, 13]


def test_the_fit_has_the_training_points_the_test_points_and_the_line():
    panel = read_panel(plr.plot_fit(plr.fit(X, Y), X, Y, test=([6, 7], [7, 9])))
    assert panel.get_mark("circles")[:2] == (X, Y)
    assert panel.get_mark("diamonds")[:2] == ([6, 7], [7, 9])
    assert panel.get_mark("line")[:2] == ([1, 7], [2.4, 8.4])
    assert (panel.x_label, panel.y_label) == ("x", "y")


@pytest.mark.parametrize("options", [{}, {"level": 0.8}])
def test_the_bands_are_the_intervals_at_the_level(options):
    panel = read_panel(plr.plot_fit(plr.fit(X, Y), X, Y, bands=True, **options))
    t = CRITICAL_T[options.get("level", 0.95)]
    for band, error_variance in zip(panel.get_marks("band"), [1, 0], strict=True):
        signs = [-1] * (len(band.x) // 2) + [1] * (len(band.x) // 2)
        assert band.y == [
            x + 1.4 + sign * t * math.sqrt(3.2 / 3 * (error_variance + 1 / 5 + (x - 3) ** 2 / 10))
            for x, sign in zip(band.x_values, signs, strict=True)
        ]


def test_the_curve_of_a_log_target_is_in_the_units_of_y():
    table = {"x": X, "y": [2**x for x in X]}
    curve = read_panel(plr.plot_fit(plr.fit(table, formula="log(y) ~ x"), table)).get_mark("line")
    assert len(curve.x) > 20 and curve.y == [2**x for x in curve.x_values]


def test_several_features_have_the_predictions_on_x_and_the_actual_values_on_y():
    test = {"a": [0, 2], "b": [0, 2]}, [9, 15]
    panel = read_panel(plr.plot_fit(plr.fit(*FACTORIAL), *FACTORIAL, test=test))
    assert (panel.x_label, panel.y_label) == ("predicted y", "actual y")
    assert panel.get_mark("circles")[:2] == ([2, 6, 8, 12], [3, 5, 7, 13])
    assert panel.get_mark("diamonds")[:2] == ([7, 17], [9, 15])
    assert panel.get_mark("dashes")[:2] == ([2, 17], [2, 17])
    assert contains_terms(panel.text, "0.9286 on 4 training rows", "0.5556 on 2 test rows")


def test_each_feature_has_its_points_and_its_marginal_line():
    x, y = FACTORIAL
    a, b = read_panels(plr.plot_features(plr.fit(x, y), x, y, test=({"a": [0], "b": [1]}, [9])))
    assert (a.get_mark("circles")[:2], b.get_mark("circles")[:2]) == ((x["a"], y), (x["b"], y))
    assert (a.get_mark("diamonds")[:2], b.get_mark("diamonds")[:2]) == (([0], [9]), ([1], [9]))
    assert (a.get_mark("line").y, b.get_mark("line").y) == ([5, 9], [4, 10])


def test_a_categorical_feature_has_a_strip_and_a_mean_for_each_level():
    groups = list("aabbb")
    panel = read_panel(plr.plot_features(plr.fit(groups, Y), groups, Y))
    points = panel.get_mark("circles")
    assert points.x == Y and [panel.y_scale.labels[round(i)] for i in points.y_values] == groups
    assert [line.x for line in panel.get_marks("line")] == [[3, 3], [16 / 3, 16 / 3]]


def test_the_four_residual_plots():
    figure = plr.plot_residuals(plr.fit(X, Y), X, Y, test=([6, 7], [7, 9]))
    residuals, qq, scale_location, leverage = read_panels(figure)
    assert residuals.get_mark("circles")[:2] == (FITTED, RESIDUALS)
    assert residuals.get_mark("diamonds")[:2] == ([7.4, 8.4], [-0.4, 0.6])
    assert residuals.get_mark("dashes")[:2] == ([2.4, 8.4], [0, 0])
    quantiles = [NormalDist().inv_cdf((i - 3 / 8) / (5 + 1 / 4)) for i in X]
    assert qq.get_mark("circles")[:2] == (quantiles, sorted(STANDARDIZED))
    assert qq.get_mark("dashes")[:2] == (quantiles[::4], quantiles[::4])
    roots = [math.sqrt(abs(r)) for r in STANDARDIZED]
    assert scale_location.get_mark("circles")[:2] == (FITTED, roots)
    assert leverage.get_mark("circles")[:2] == (LEVERAGES, STANDARDIZED)


def test_the_residual_plots_label_the_most_extreme_rows_by_index_or_by_line():
    _, qq, scale_location, leverage = read_panels(plr.plot_residuals(plr.fit(X, Y), X, Y))
    assert qq.annotations == scale_location.annotations == ["index 3", "index 4", "index 1"]
    assert leverage.annotations == ["index 4", "index 3", "index 0"]  # by Cook's distance
    table = parse_csv("x,y\n1,2\n2,4\n3,5\n\n4,4\n5,7\n")
    first, qq, *_ = read_panels(plr.plot_residuals(plr.fit(table, formula="y ~ x"), table))
    assert qq.annotations == ["line 6", "line 7", "line 3"] and first.annotations[0] == "line 6"


def test_the_leverage_plot_marks_an_influential_row_and_stays_aligned():
    x, y = [*X, 20], [*Y, 0]
    *_, scale_location, leverage = read_panels(plr.plot_residuals(plr.fit(x, y), x, y))
    assert leverage.get_mark("diamonds").x == [1 / 6 + (20 - 35 / 6) ** 2 / (455 - 35**2 / 6)]
    assert (leverage.top, leverage.bottom) == (scale_location.top, scale_location.bottom)


def test_weights_change_the_leverage():
    weights = [1, 2, 4, 2, 1]  # Σw = 10, the weighted mean of x is 3, and Σw·(x − 3)² = 12
    *_, panel = read_panels(
        plr.plot_residuals(plr.fit(X, Y, weights=weights), X, Y, weights=weights)
    )
    expected = [w * (1 / 10 + (x - 3) ** 2 / 12) for x, w in zip(X, weights, strict=True)]
    assert panel.get_mark("circles").x == expected


def test_the_loss_at_each_step():
    panel = read_panel(plr.plot_loss(plr.gradient_descent(X, Y, learning_rate=0.25, max_steps=3)))
    # Each step halves the error of the slope, and so quarters the excess over the minimum, 0.64.
    assert panel.get_mark("line")[:2] == ([0, 1, 2, 3], [0.64 + 2 / 4**i for i in range(4)])
    assert contains_terms(panel.title, 0.25)


def test_an_effect_plot_fixes_the_other_features_at_their_medians():
    x = {"a": X, "b": [1, 0, 2, 5, 3]}
    y = [2 * a + 10 * b for a, b in zip(*x.values(), strict=True)]
    _, a, b, *_ = read_panels(plr.report(plr.fit(x, y), x, y).html)
    assert a.get_mark("line")[:2] == ([1, 5], [22, 30]) and contains_terms(a.text, "b is 2")
    assert b.get_mark("line")[:2] == ([0, 5], [6, 56]) and contains_terms(b.text, "a is 3")
    assert (a.get_mark("circles")[:2], b.get_mark("circles")[:2]) == ((X, y), (x["b"], y))


def test_an_effect_plot_has_a_line_and_the_points_of_each_interacting_level():
    table = {"x": X * 2, "g": [*"aaaaabbbbb"], "y": [*Y, *(20 - 3 * x for x in X)]}
    table["z"] = [0, 0, 0, 0, 0, 1, 0, 2, 0, 1]
    _, panel, *_ = read_panels(plr.report(plr.fit(table, formula="y ~ x * g + z"), table).html)
    assert (panel.get_mark("line").y, panel.get_mark("dashes").y) == ([2.4, 6.4], [17, 5])
    assert (panel.get_mark("circles").y, panel.get_mark("diamonds").y) == (Y, table["y"][5:])
    assert panel.get_mark("dashes").color == panel.get_mark("diamonds").color


@pytest.mark.parametrize(
    ("x", "expected"),
    [([0, 1, 1], "0 1"), ([2021, 2022, 2023], "2021 2022 2023"), ([0, 0.5, 2], "0 0.5 1 1.5 2")],
)
def test_only_an_integer_column_has_only_integer_ticks(x, expected):
    y = [1, 3, 2]
    panel = read_panel(plr.plot_fit(plr.fit(x, y), x, y))
    assert (panel.x_scale.labels, panel.y_scale.labels) == (expected.split(), ["1", "2", "3"])
    assert set(get_labels(plr.plot_scatter_matrix({"a": y, "b": y}))) & {"1.5", "2"} == {"2"}


def test_test_points_are_hollow_and_below_the_training_points():
    figure = plr.plot_fit(plr.fit(X, Y), X, Y, test=(X, Y), bands=True)
    shapes = [shape for shape, _ in read_panel(figure).marks]
    assert shapes == ["band", "band", "diamonds", "circles", "line"]
    assert figure.svg.count('<g fill="none"') == 2  # in the legend and in the plot


GROUPS = {"x": [*X, 4, 6, 9], "g": [*"aaaaabbb"], "y": [*Y, 16, 14, 11]}


def test_each_level_has_its_points_and_a_line_over_its_own_range():
    figure = plr.plot_fit(plr.fit(GROUPS, formula="y ~ x * g"), GROUPS)
    panel = read_panel(figure)
    assert panel.get_mark("circles")[:2] == (X, Y)
    assert panel.get_mark("line")[:2] == ([1, 5], [2.4, 6.4])
    assert panel.get_mark("diamonds")[:2] == ([4, 6, 9], [16, 14, 11])
    assert panel.get_mark("dashes")[:2] == ([4, 9], [16, 11])
    assert panel.get_mark("circles").color == panel.get_mark("line").color
    assert {"g is “a”", "g is “b”"} <= set(panel.labels)


def test_the_lines_of_an_additive_model_are_parallel_and_reach_the_test_rows():
    test = {"x": [7], "g": ["a"], "y": [9]}
    panel = read_panel(plr.plot_fit(plr.fit(GROUPS, formula="y ~ g + x"), GROUPS, test=test))
    m = (10 - 38 / 3) / (10 + 38 / 3)  # the pooled Sxy over the pooled Sxx
    assert panel.get_mark("line")[:2] == ([1, 7], [4.4 - 2 * m, 4.4 + 4 * m])
    assert panel.get_mark("dashes").y == [41 / 3 + m * (x - 19 / 3) for x in (4, 9)]
    assert panel.get_marks("diamonds")[0] == ([7], [9], panel.get_mark("line").color)


def test_many_levels_each_get_a_line_but_no_legend_entry():
    x, y = {"x": range(60), "g": [f"shop {i % 20}" for i in range(60)]}, range(60)
    panel = read_panel(plr.plot_fit(plr.fit(x, y), x, y))
    assert len(panel.get_marks("line") + panel.get_marks("dashes")) == 20
    assert "shop" not in panel.text


def test_a_line_is_plotted_with_its_own_coefficients_and_score():
    assert plr.plot_fit(plr.sum_formula(X, Y), X, Y) == plr.plot_fit(plr.fit(X, Y), X, Y)
    panel = read_panel(plr.plot_fit(plr.Line(2, -1), {"dose": X}, Y, test=([6, 7], [11, 12])))
    assert panel.get_mark("circles")[:2] == (X, Y)
    assert panel.get_mark("line")[:2] == ([1, 7], [1, 13])
    # The RSS is 15 of 13.2 on the training rows, and 1 of 0.5 on the test rows.
    assert contains_terms(panel.text, "y = 2 * dose - 1", "-0.1364 on 5", "-1 on 2")


def test_a_descent_is_plotted_where_it_stopped():
    descent = plr.gradient_descent(X, Y, learning_rate=0.25, max_steps=1)
    panel = read_panel(plr.plot_fit(descent))
    assert panel.get_mark("line")[:2] == ([1, 5], [3.4, 5.4])
    assert contains_terms(panel.text, "y = 0.5 * x + 2.9", f"{1 - 1.14 / 2.64:.4f}")
    descent = plr.gradient_descent(*FACTORIAL, learning_rate=0.25, max_steps=1)
    points = read_panel(plr.plot_fit(descent, *FACTORIAL)).get_mark("circles")
    assert points.x == [4.5, 6.5, 7.5, 9.5]  # halfway from the mean to the fit


def test_the_plot_of_a_feature_says_what_its_line_ignores():
    x, y = {"a": [1, 2, 3, 4], "g": [*"uuvv"]}, [10, 12, 1, 3]  # Simpson's paradox
    a, g = read_panels(plr.plot_features(plr.fit(x, y), x, y))
    assert contains_terms(a.text, "-3.2 * a", "ignores the other features", "the slope is 2")
    assert contains_terms(g.text, "ignores the other features") and "slope" not in g.text
    weighted = read_panel(plr.plot_features(plr.fit(X, Y, weights=X), X, Y))
    assert contains_terms(weighted.text, "ignores the weights")
    assert "ignores" not in read_panel(plr.plot_features(plr.fit(X, Y), X, Y)).text


def test_a_polynomial_is_drawn_as_a_curve():
    curve = read_panel(plr.plot_fit(plr.fit(X, [x * x for x in X], degree=2))).get_mark("line")
    assert len(curve.x) > 20 and curve.y == [x * x for x in curve.x_values]


def test_a_reciprocal_is_not_drawn_near_its_pole():
    x = [-2, -1, 1, 2]
    model = plr.fit({"x": x, "y": [4 / value for value in x]}, formula="y ~ 1/x")
    assert read_panel(plr.plot_fit(model)).get_mark("line")[:2] == (x, [-2, -4, 4, 2])


def test_hourly_ticks_fall_on_the_hour():
    times = [datetime(2024, 3, 1, hour) for hour in X]
    labels = get_labels(plr.plot_scatter(times, Y))
    assert {"02:00", "03:00", "04:00"} <= set(labels)
