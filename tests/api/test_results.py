"""What every public result has in common: it is immutable, documented and picklable."""

import pickle

import pytest
from support import ROOT, X, Y, parse_csv

import purelinreg as plr

RESULTS = {
    "Model": plr.fit(X, Y),
    "exact": plr.fit(X, Y).exact,
    "Sums": plr.Sums.of(X, Y),
    "Scores": plr.fit(X, Y).evaluate(X, Y),
    "Summary": plr.summary(plr.fit(X, Y)),
    "Prediction": plr.intervals(plr.fit(X, Y), 6),
    "Diagnosis": plr.diagnose(plr.fit(X, Y), X, Y),
    "a test of an assumption": plr.diagnose(plr.fit(X, Y), X, Y).reset,
    "Anova": plr.anova(plr.fit(X, Y)),
    "InversePrediction": plr.inverse_predict(plr.fit(X, Y), 4),
    "CrossValidation": plr.cross_validate(X, Y, folds=2),
    "Descent": plr.gradient_descent(X, Y),
    "Working": plr.explain(X, Y),
    "Figure": plr.plot_fit(plr.fit(X, Y), X, Y),
    "Report": plr.report(plr.fit(X, Y), X, Y),
}


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_is_no_tuple_cannot_be_changed_and_shows_only_documented_names(name):
    result = RESULTS[name]
    public = [attribute for attribute in dir(result) if not attribute.startswith("_")]
    manual = "".join(p.read_text(encoding="utf-8") for p in (ROOT / "docs" / "python").iterdir())
    assert [a for a in public if f"`{a}`" not in manual and f"{a}(" not in manual] == []
    for misuse in len, iter, lambda r: r * 2:
        with pytest.raises(TypeError):
            misuse(result)
    for change in (lambda: setattr(result, public[0], 0)), (lambda: delattr(result, public[0])):
        with pytest.raises(AttributeError):
            change()


@pytest.mark.parametrize("name", RESULTS)
def test_a_copy_of_a_result_is_equal_and_hashes_alike_even_if_it_holds_nan(name):
    result = RESULTS[name]
    copy = pickle.loads(pickle.dumps(result))
    assert copy == result and hash(copy) == hash(result)
    assert all(copy != other for other in RESULTS.values() if other is not result)


def test_no_result_prints_a_control_character_of_a_name():
    name = "a\x1b[2J"
    table = parse_csv(f"{name},b,y{name}\n1,3,2\n2,1,4\n3,4,5\n4,1,4\n5,5,7\n")
    x, y = table[[name]], table[f"y{name}"]
    model = plr.fit(x, y)
    results = [
        table, table[name], model, model.exact, model.sums, plr.summary(model), plr.anova(model),
        plr.diagnose(model), plr.compute_covariance(model), plr.correlation(table),
        plr.intervals(model, 9), plr.intervals(model, [1, 9]), plr.inverse_predict(model, 20),
        plr.run_wald_test(model, {name: 1}), plr.gradient_descent(x, y), plr.explain(x, y),
        plr.plot_fit(model), plr.report(model), plr.cross_validate(x, y, folds=2),
    ]  # fmt: skip
    assert [type(r) for r in results if "\x1b" in str(r) + repr(r)] == []
