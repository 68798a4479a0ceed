"""`fit` under scikit-learn's names, so that a tutorial runs with only its imports changed.

Neither NumPy nor scikit-learn is imported. They are used only if the caller has loaded them.
scikit-learn's estimator checks match parts of the error messages, so some keep its wording.
"""

import sys
import warnings
from copy import deepcopy
from functools import cache
from typing import Any

from ...columns.coercion import get_column_keys, validate_equal_lengths
from ...columns.exact import RationalColumn, to_float
from ...errors import DataError, RegressionError
from ...inputs.conversion import to_numeric_column
from ...inputs.matching import match_points
from ...inputs.notation import format_term
from ...inputs.validation import validate_flag
from ...regression.gram import combine_columns
from ...regression.terms import CONSTANT
from ...render.text import format_list
from ..lesson import r2_score
from .arguments import (
    build_inputs,
    convert_sample_weight,
    decode_categoricals,
    decode_targets,
    get_shape,
)
from .evaluation import evaluate_terms
from .model import FittedRows, Model
from .rank import MinimumNormFit, fit_minimum_norm, solve_independent_terms
from .routing import UNCHANGED, Request, build_default_requests, set_weight_request


class UndefinedAttributeError(RegressionError, AttributeError):
    """An AttributeError too, because scikit-learn calls `hasattr` on the fitted attributes."""


class NotFittedError(UndefinedAttributeError):
    """`fit` has not been called."""


class LinearRegression:
    """Least squares with scikit-learn's interface. `fit_intercept=False` fits through the origin.

    Returns arrays for arrays and data frames, and lists for lists. `model_` is the Model.

    >>> regressor = LinearRegression().fit([[1], [2], [3], [4], [5]], [2, 4, 5, 4, 7])
    >>> regressor.coef_, regressor.intercept_, regressor.predict([[6]])
    ([1.0], 1.4, [7.4])
    """

    _estimator_type = "regressor"

    def __init__(self, *, fit_intercept: bool = True):
        self.fit_intercept = fit_intercept

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> LinearRegression:
        """Fit each column of y to X, and return self. `sample_weight` is a column or a scalar.

        Rows are paired in order, whatever their pandas index. If X is rank-deficient, the result
        is the minimum-norm solution, and a warning names the dependent columns. Raises DataError
        for invalid values, NoUniqueAnswerError for constant or collinear text columns, LimitError
        beyond a limit, and RegressionError if `fit_intercept` is not a Boolean.
        """
        validate_flag(self.fit_intercept, "fit_intercept")
        if 0 in (shape := get_shape(X))[1:]:
            raise DataError(f"X has 0 feature(s) (shape={shape}) while a minimum of 1 is required.")
        targets, is_target_2d = decode_targets(y)
        inputs = build_inputs(X, targets, sample_weight)
        self._fits = fit_minimum_norm(inputs, bool(self.fit_intercept))
        self._rows = [FittedRows(each.dataset, each.source_columns) for each in inputs]
        self._is_target_2d, self._returns_arrays = is_target_2d, _is_array(X) or _is_array(y)
        if dependent := self._fits[0].dependent_terms:
            warnings.warn(
                f"X has rank {self.rank_}, because these columns depend linearly on the others, or "
                "are constant in comparison with them: "
                f"{format_list(list(map(format_term, dependent)), len(dependent))}. "
                "coef_ is the minimum-norm solution, one of many that fit equally well.",
                stacklevel=2,
            )
        return self

    def predict(self, X: Any) -> Any:
        """Return the prediction for each row of X. Raises DataError if X does not match."""
        columns = [column.to_floats("a prediction") for column in self._compute_predictions(X)]
        rows = list(map(list, zip(*columns, strict=True))) if self._is_target_2d else columns[0]
        return self._convert_output(rows, _is_array(X))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return R² for the rows X and y, about the mean. For several targets, return its mean.

        `sample_weight` is as for `fit`. Raises DataError if X or y does not match the fitted data.
        """
        predictions, (targets, _) = self._compute_predictions(X), decode_targets(y)
        if len(targets) != len(predictions):
            raise DataError(f"y has {len(targets)} columns; expected {len(predictions)}.")
        weights = convert_sample_weight(sample_weight, len(predictions[0]))
        scores = []
        for fit, target, y_hat in zip(self._fits, targets, predictions, strict=True):
            y_true = to_numeric_column(target, "y", fit.schema.dialect)
            validate_equal_lengths({"X": len(y_hat), "y": len(y_true)})
            y_true = fit.schema.target.convert_unit(y_true)
            scores.append(r2_score(y_true, y_hat, sample_weight=weights))
        return sum(scores) / len(scores)

    @property
    def coef_(self) -> Any:
        """The coefficient of each feature or, for a two-dimensional y, a row for each target.

        Raises RegressionError if X has a text column, which has a coefficient for each level.
        """
        if levels := self._get_fits()[0].levels:
            raise UndefinedAttributeError(
                f"coef_ has one value for each column, but {format_list(list(levels))} holds text "
                "and has one for each level. Use model_.coefficients, which names them."
            )
        rows = [[to_float(b, "a coefficient") for b in fit.b] for fit in self._get_fits()]
        return self._convert_output(rows if self._is_target_2d else rows[0])

    @property
    def intercept_(self) -> Any:
        """The intercept or, for a two-dimensional y, one for each target."""
        values = [to_float(fit.intercept, "the intercept") for fit in self._get_fits()]
        intercepts = self._convert_output(values)
        return intercepts if self._is_target_2d else intercepts[0]

    @property
    def rank_(self) -> int:
        """The rank of X, after centering if there is an intercept."""
        return self._get_fits()[0].rank

    @property
    def n_features_in_(self) -> int:
        """The number of columns of X."""
        return len(self._get_fits()[0].schema.features)

    @property
    def feature_names_in_(self) -> Any:
        """The column names of X. Raises AttributeError if it had none."""
        schema = self._get_fits()[0].schema
        if not schema.features[0].is_named:
            raise AttributeError("X had no column names, so there are no feature_names_in_.")
        return self._convert_output(schema.feature_names, dtype=object)

    @property
    def model_(self) -> Any:
        """The Model of the independent columns or, for several targets, a list of them."""
        fits = self._get_fits()
        models: list[Model | None] = [None] * len(fits)
        if fits[0].rank or fits[0].has_intercept:  # or else there is nothing to fit
            models = list(map(Model, solve_independent_terms(fits), self._rows))
        return models if len(models) > 1 else models[0]

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds no rows, as with a Model."""
        state = vars(self).copy()
        if "_rows" in state:
            state["_rows"] = [None] * len(self._rows)
        return state

    def __repr__(self) -> str:
        arguments = "" if self.fit_intercept is True else f"fit_intercept={self.fit_intercept!r}"
        return f"LinearRegression({arguments})"

    # The protocol that clone, pipelines and cross_val_score use.

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the parameters of the constructor, by name. `deep` has no effect."""
        return {"fit_intercept": self.fit_intercept}

    def set_params(self, **params: Any) -> LinearRegression:
        """Set `params`, and return self. Raises RegressionError for an unknown name."""
        if unknown := params.keys() - self.get_params().keys():
            raise RegressionError(f"There is no parameter {min(unknown)}, only fit_intercept.")
        vars(self).update(params)
        return self

    def get_metadata_routing(self) -> Any:
        """Return scikit-learn's MetadataRequest. Raises RegressionError if it is not imported."""
        if "_metadata_request" in vars(self):
            return deepcopy(vars(self)["_metadata_request"])
        return build_default_requests()

    def set_fit_request(self, *, sample_weight: Request = UNCHANGED) -> LinearRegression:
        """Set whether a pipeline passes `sample_weight` to `fit`, and return self.

        The value is True, False, None to make passing it an error, or another name for it. Raises
        RegressionError for any other value, or if metadata routing is not enabled.
        """
        set_weight_request(self, "fit", sample_weight)
        return self

    def set_score_request(self, *, sample_weight: Request = UNCHANGED) -> LinearRegression:
        """The same as `set_fit_request`, for `score`."""
        set_weight_request(self, "score", sample_weight)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return "_fits" in vars(self)

    def __sklearn_tags__(self) -> Any:
        utils = sys.modules["sklearn.utils"]
        return utils.Tags(
            estimator_type="regressor",
            target_tags=utils.TargetTags(required=True, multi_output=True),
            regressor_tags=utils.RegressorTags(),
            input_tags=utils.InputTags(sparse=True),
        )

    def _get_fits(self) -> list[MinimumNormFit]:
        """Return the fit of each target, or raise NotFittedError."""
        if not self.__sklearn_is_fitted__():
            exceptions = sys.modules.get("sklearn.exceptions")
            error_type = (
                _derive_error_type(exceptions.NotFittedError) if exceptions else NotFittedError
            )
            raise error_type("This LinearRegression is not fitted yet. Call fit(X, y) first.")
        return self._fits

    def _get_equivalent_model(self) -> Model:
        """Return the Model that predicts as this does, or raise RegressionError if none does."""
        fit, *others = self._get_fits()
        if others:
            raise RegressionError(
                f"model is a LinearRegression of {len(self._fits)} targets. Pass the Model of one "
                "target, such as regressor.model_[0]."
            )
        if not fit.rank and not fit.has_intercept:
            raise RegressionError(
                "model is a LinearRegression with no nonzero column or intercept."
            )
        shared = [
            t for t, b in zip(fit.terms, fit.b, strict=True) if b and t in fit.dependent_terms
        ]
        if shared:
            raise RegressionError(
                f"model is a LinearRegression of rank {self.rank_}, whose coefficients are not "
                f"identifiable. Remove {format_list(list(map(format_term, shared)))} from X, or "
                "pass regressor.model_, which is the model without them."
            )
        model: Model = self.model_
        return model

    def _compute_predictions(self, X: Any) -> list[RationalColumn]:
        """Return the exact predictions of each target for the rows of X."""
        first, expected = self._get_fits()[0], self.n_features_in_
        shape = get_shape(X)
        if len(shape) == 2 and shape[1] != expected and get_column_keys(X) is None:
            raise DataError(
                f"X has {shape[1]} features, but LinearRegression is expecting {expected} features "
                "as input."
            )
        features, n, _ = match_points(
            decode_categoricals(X), first.schema, first.levels, by_position=True
        )
        design = evaluate_terms([CONSTANT, *first.terms], features, n)
        return [combine_columns(design, [fit.intercept, *fit.b]) for fit in self._fits]

    def _convert_output(
        self, values: list[Any], to_array: bool = False, dtype: type = float
    ) -> Any:
        """Return `values` as an array if `to_array` or if the fitted data were arrays."""
        numpy = sys.modules.get("numpy")
        return (
            numpy.array(values, dtype) if numpy and (to_array or self._returns_arrays) else values
        )


@cache
def _derive_error_type(sklearn_type: type[Exception]) -> type[Exception]:
    """Return a NotFittedError that scikit-learn's own catches too."""
    namespace = {"__reduce__": lambda error: (NotFittedError, error.args)}  # this class has no name
    return type("NotFittedError", (NotFittedError, sklearn_type), namespace)


def _is_array(values: Any) -> bool:
    """Return whether `values` is an array or a data frame, and not a list or a Table."""
    return hasattr(values, "shape") or hasattr(values, "__array__")
