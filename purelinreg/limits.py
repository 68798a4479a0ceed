"""The maximum size of a problem.

Exact numbers grow as they are multiplied, so one extreme value could cost hours. These limits lie
well above real use, and each is checked before the work that it guards. Saved models are subject
to them too, so a limit may rise but must never fall.
"""

MAX_CELL_LENGTH = 400  # characters in one written number
MAX_EXPONENT = 400  # the 5 of 1e-5 or 1e5
MAX_DIGITS = 10_000  # in the numerator or the common denominator of a Python number
MAX_COLUMNS = 20_000  # cells in one line; a spreadsheet has 16,384
MAX_WORKBOOK_BYTES = 200_000_000  # uncompressed
MAX_DEGREE = 20
MAX_TERMS = 300  # powers and every level included
MAX_NESTING_DEPTH = 50  # of parentheses, signs and powers in a formula
MAX_OPERATORS = 200  # in one expression of a formula
MAX_FORMULA_STEPS = 2_000_000  # terms generated while a formula is expanded, duplicates included
MAX_POWER_DIGITS = 1_500  # in a feature's highest power, over its common denominator
MAX_ROW_DIGITS = 10_000  # in a row of terms, each over its column's denominator
MAX_MODEL_BYTES = 100_000_000  # in the file of a saved model
MAX_SCATTER_COLUMNS = 32  # in a scatter matrix
MAX_WORK = 2 * 10**13  # terms³ × row digits², the cost of the factorization: under a minute
MAX_DESCENT_WORK = 10**9  # steps × rows × coefficients of a gradient descent: about a minute
