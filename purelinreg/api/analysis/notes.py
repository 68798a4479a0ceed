"""Notes that several results share: the scale of their values, and why any is undefined."""

from ..fitting.solving import FittedModel

NO_DEGREES_OF_FREEDOM = (
    "there are no residual degrees of freedom: with as many coefficients as rows, the fit "
    "passes through every row"
)


def describe_scale(fitted: FittedModel) -> list[str]:
    target, notes = fitted.fitted_target_name, []
    if not fitted.formula.target.is_feature:
        notes.append(f"The values in the table are on the scale of {target}.")
    if fitted.solution.r_squared is None:
        notes.append(f"R² is undefined because {target} is constant.")
    return notes


def describe_perfect_fit(fitted: FittedModel) -> list[str]:
    """Return a note if the residuals cannot estimate the error variance, although df > 0."""
    if not fitted.solution.df or not fitted.is_perfect:
        return []
    if fitted.solution.rss:
        return ["The fit is perfect but for rounding, which is all that t, F and p measure."]
    return ["t, F and p are undefined because the fit is perfect: every residual is 0."]
