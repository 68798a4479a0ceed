"""What every public result has in common: it is immutable, documented and picklable."""

import pickle

import pytest
from support import ROOT, X, Y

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
    manual = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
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
