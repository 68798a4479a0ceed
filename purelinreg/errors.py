"""The public exceptions. A message names the parameter, its value and the correction."""


class RegressionError(ValueError):
    """An argument is invalid. This is the base class of the other three."""


class DataError(RegressionError):
    """A file, a cell or a value is invalid, missing or ambiguous."""


class NoUniqueAnswerError(RegressionError):
    """The coefficients are not identifiable: too few rows, or constant or collinear features."""


class LimitError(RegressionError):
    """The input exceeds a limit in limits.py, or a result overflows a float."""
