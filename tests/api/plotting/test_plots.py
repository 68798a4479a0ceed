"""Plots, parsed as XML. test_browser.py checks their layout."""

from fractions import Fraction
from random import Random
from xml.etree import ElementTree

import pytest
from support import (
    EDGE_CASES,
    FORMULA_KINDS,
    MARKUP_NAMES,
    MIXED_TABLE,
    PLANE,
    X,
    Y,
    assert_raises,
    contains_terms,
    get_labels,
)

import purelinreg as plr

PLOTS = [plr.plot_fit, plr.plot_features, plr.plot_residuals]


def find_elements(figure, tag):
    return ElementTree.fromstring(figure.svg).findall(f".//{{*}}{tag}")


def count_labels(figure, *terms):
    return sum(contains_terms(label, *terms) for label in get_labels(figure))


def test_the_fit_has_its_points_line_equation_axes_and_legend():
    figure = plr.plot_fit(plr.fit(X, Y), X, Y, test=([6, 7], [7, 9]))
    assert {"y = 1 * x + 1.4", "x", "y"} <= set(get_labels(figure))
    assert count_labels(figure, "x", "y") == 2  # the title and the equation
    assert count_labels(figure, "R²", "training", 0.7576, 5, "test", "0.7400", 2) == 1
    assert count_labels(figure, "training") == count_labels(figure, "test") == 2  # and the legend
    assert count_labels(figure, "line") == 1
    assert [label for label in get_labels(figure) if label.isdigit()] == list("234567891234567")
    assert figure._repr_svg_() == figure.svg


def test_the_line_and_the_points_are_drawn_at_the_correct_coordinates():
    figure = plr.plot_fit(plr.fit(X, Y), X, Y)
    x_pixels, y_pixels = (
        [float(c.get(key)) for c in find_elements(figure, "circle")[1:]] for key in ("cx", "cy")
    )
    to_x, to_y = plr.fit(x_pixels, X), plr.fit(y_pixels, Y)
    assert to_x.slope > 0 > to_y.slope and min(to_x.r_squared, to_y.r_squared) > 0.99999
    for vertex in find_elements(figure, "polyline")[-1].get("points").split():
        left, top = map(float, vertex.split(","))
        assert to_y.predict(top) == pytest.approx(to_x.predict(left) + 1.4, abs=0.01)


def test_bands_curves_and_several_features():
    curve = plr.plot_fit(plr.fit(X, Y, degree=2), X, Y, bands=True, level=0.8)
    assert (count_labels(curve, "80%"), count_labels(curve, "curve")) == (2, 1)
    # The weight of a new observation is unknown, so there is no prediction band.
    weighted = plr.plot_fit(plr.fit(X, Y, weights=X), X, Y, bands=True)
    assert count_labels(weighted, "95%") == 1
    assert count_labels(plr.plot_fit(plr.fit(*PLANE), *PLANE), "predicted", "y") >= 1


def test_each_feature_gets_its_own_line():
    x, y = {**PLANE[0], "g": list("uv") * 4}, PLANE[1]
    labels = get_labels(plr.plot_features(plr.fit(x, y), x, y, test=(x, y)))
    assert {plr.fit({name: x[name]}, y).equation for name in x} | {"u", "v"} <= set(labels)


def test_a_feature_keeps_its_intercept_unless_it_is_itself_the_constant():
    x = {"ns": [17 * 10**17 + value for value in X], "one": [1] * 5}
    figure = plr.plot_features(plr.fit(x, Y, intercept=False), x, Y)
    assert count_labels(figure, "R²", 0.7576, 5) == 1 and "y = 4.4 * one" in get_labels(figure)


def test_the_residual_plots_mark_an_outlier_and_explain_a_perfect_fit():
    y = [*range(19), 40]
    figure = plr.plot_residuals(plr.fit(range(20), y), range(20), y, test=(X, Y))
    assert count_labels(figure, "index 19") >= 1
    assert "perfect" in " ".join(get_labels(plr.plot_residuals(plr.fit(X, X), X, X)))


def test_the_rows_are_read_once_so_iterators_are_accepted():
    model = plr.fit(X, Y)
    from_iterators = plr.plot_residuals(model, iter(X), iter(Y), test=(iter(X), iter(Y)))
    assert from_iterators == plr.plot_residuals(model, X, Y, test=(X, Y))


def test_a_diverging_loss_is_labeled():
    assert "diverged" in " ".join(
        get_labels(plr.plot_loss(plr.gradient_descent(X, Y, learning_rate=2)))
    )


@pytest.mark.parametrize("name", EDGE_CASES)
def test_edge_cases_get_distinct_ticks_inside_the_figure(name):
    x, y = EDGE_CASES[name]
    for plot in PLOTS:
        figure = plot(plr.fit(x, y), x, y)
        assert all(0 < float(circle.get("cx")) < 480 for circle in find_elements(figure, "circle"))
    assert find_elements(plr.plot_scatter(x, y), "circle")
    assert len(find_elements(plr.plot_histogram(y), "rect")) > 1
    ticks = [
        e.text
        for e in find_elements(plr.plot_fit(plr.fit(x, y), x, y), "text")
        if e.get("text-anchor") == "middle" and e.get("fill")
    ]
    assert len(set(ticks)) == len(ticks) >= 2


def test_dense_points_are_downsampled_and_their_outlier_is_kept():
    rng = Random(0)
    x, y = ([rng.random() for _ in range(30_000)] + [end] for end in (0.5, 1.5))
    figure = plr.plot_fit(plr.fit(x, y), x, y)
    y_pixels = sorted(float(circle.get("cy")) for circle in find_elements(figure, "circle"))
    assert (
        len(y_pixels) <= 3001 and y_pixels[2] - y_pixels[1] > 50
    )  # the legend, the outlier, the rest
    assert contains_terms(" ".join(get_labels(figure)), 30_001, "outliers")
    residual_plots = plr.plot_residuals(plr.fit(x, y))
    assert len(residual_plots.svg) < 500_000
    assert count_labels(residual_plots, 30_004) == 0 < count_labels(residual_plots, 30_001)


def test_invalid_arguments_raise():
    with assert_raises(plr.DataError, "test", "(x_test, y_test)"):
        plr.plot_fit(plr.fit(X, Y), X, Y, test=X)
    with assert_raises(plr.DataError, "x", "y", "empty"):
        plr.plot_fit(plr.fit(X, Y), [], [])
    with assert_raises(plr.DataError, "Line", "x and y"):
        plr.plot_fit(plr.Line(1, 1), X)
    with assert_raises(plr.DataError, "Line", "one column"):
        plr.plot_fit(plr.Line(1, 1), *PLANE)
    with assert_raises(plr.RegressionError, "bands", "least-squares"):
        plr.plot_fit(plr.Line(1, 1), X, Y, bands=True)


@pytest.mark.parametrize("name", MARKUP_NAMES)
def test_names_and_levels_are_escaped_in_every_plot(name):
    x, y = {name: PLANE[0]["a"], "g": ["1st", name] * 4}, {f"{name}!": PLANE[1]}
    for plot in PLOTS:
        assert name in " ".join(get_labels(plot(plr.fit(x, y), x, y)))


@pytest.mark.parametrize("formula", FORMULA_KINDS)
def test_every_kind_of_formula_can_be_plotted(formula):
    model = plr.fit(MIXED_TABLE, formula=formula)
    for plot in PLOTS if formula != "y ~ 1" else [plr.plot_fit]:
        assert find_elements(plot(model, MIXED_TABLE, test=MIXED_TABLE), "circle")


def test_a_scatter_matrix_has_every_numeric_column_and_no_other():
    svg = plr.plot_scatter_matrix({"first": X, "label": list("aabba"), "second": Y}).svg
    assert "first" in svg and "second" in svg and "label" not in svg
    with pytest.raises(plr.LimitError, match="33"):
        plr.plot_scatter_matrix({f"x{j}": X for j in range(33)})


TITLED_PLOTS = {
    "fit": lambda title: plr.plot_fit(plr.fit(X, Y), X, Y, title=title),
    "features": lambda title: plr.plot_features(plr.fit(*PLANE), *PLANE, title=title),
    "residuals": lambda title: plr.plot_residuals(plr.fit(X, Y), X, Y, title=title),
    "loss": lambda title: plr.plot_loss(plr.gradient_descent(X, Y), title=title),
    "scatter": lambda title: plr.plot_scatter(X, Y, title=title),
    "histogram": lambda title: plr.plot_histogram(Y, title=title),
    "scatter matrix": lambda title: plr.plot_scatter_matrix(PLANE[0], title=title),
}


@pytest.mark.parametrize("name", TITLED_PLOTS)
def test_every_plot_takes_a_title_and_escapes_it(name):
    figure = TITLED_PLOTS[name]("<b>Trial & error")
    assert get_labels(figure).count("<b>Trial & error") == 1
    assert get_labels(figure)[0] == find_elements(figure, "title")[0].text == "<b>Trial & error"
    assert repr(figure) == "<Figure: <b>Trial & error>"
    with assert_raises(plr.RegressionError, "title", 5):
        TITLED_PLOTS[name](5)


@pytest.mark.parametrize("plot", PLOTS)
def test_a_model_is_plotted_with_its_own_rows_unless_it_has_none(plot):
    model = plr.fit(*PLANE)
    assert plot(model) == plot(model, *PLANE) == plot(plr.solve(model.sums), *PLANE)
    with assert_raises(plr.DataError, "x and y"):
        plot(plr.solve(model.sums))


@pytest.mark.parametrize("plot", PLOTS)
def test_rows_of_weight_zero_are_not_plotted(plot):
    x, y = {"x": [*X, 100], "g": [*"ababac"]}, [*Y, 999]
    kept = {name: column[:5] for name, column in x.items()}
    assert plot(plr.fit(x, y, weights=[*X, 0])) == plot(plr.fit(kept, Y, weights=X))


@pytest.mark.parametrize(
    ("function", "arguments", "name", "value"),
    [
        (plr.plot_fit, [plr.fit(X, Y)], "bands", "False"),
        (plr.plot_fit, [plr.fit(X, Y)], "level", 95),
        (plr.plot_fit, [plr.fit(X, Y)], "test", 0.2),
        (plr.plot_fit, [], "model", X),
        (plr.plot_loss, [], "descent", plr.fit(X, Y)),
        (plr.report, [plr.fit(X, Y)], "notes", [1]),
        (plr.report, [plr.fit(X, Y)], "notes", {"a": "b"}),
        (plr.report, [plr.fit(X, Y)], "title", 5),
        (plr.explain, [X, Y], "all_rows", "no"),
        (plr.gradient_descent, [X, Y], "standardize", "False"),
        (plr.gradient_descent, [X, Y], "learning_rate", Fraction(10**400)),
    ],
)
def test_an_invalid_argument_raises_an_error_that_names_it(function, arguments, name, value):
    with assert_raises(plr.RegressionError, name):
        function(*arguments, **{name: value})
