"""A model as a JSON file. docs/saved-models.md describes the format, which every release reads.

The top-level keys are for other programs. The key "exact" holds the sums, from which `load` solves
the model again. The file never contains the names of our classes.
"""

import json
import os
import re
from decimal import Decimal
from fractions import Fraction
from typing import Any

from ... import reader
from ...columns.exact import to_float
from ...columns.typed import ColumnType, Dialect
from ...errors import DataError, LimitError
from ...inputs.notation import format_formula, format_term
from ...inputs.schema import Feature, Schema
from ...limits import MAX_DEGREE, MAX_MODEL_BYTES, MAX_OPERATORS, MAX_ROW_DIGITS, MAX_TERMS
from ...regression.expressions import ARITHMETIC, FUNCTIONS, Expression
from ...regression.gram import GramMatrix
from ...regression.sums import SumsOfProducts
from ...regression.terms import CONSTANT, TARGET, Formula, Term
from ...render.files import Path, validate_path, write_text
from ...render.text import format_fraction
from .equation import format_equation
from .solving import FittedModel, solve_sums
from .sums import Sums

FORMAT, VERSION = "purelinreg model", 2
MAX_NUMBER_LENGTH = 10 * MAX_ROW_DIGITS  # well above a weight times two values, each at the limit
MAX_ROW_COUNT = 2**63
OPERAND_COUNTS = dict.fromkeys([*FUNCTIONS, "negate"], 1) | dict.fromkeys([*ARITHMETIC, "pow"], 2)

type JsonObject = dict[str, Any]


def save_model(fitted: FittedModel, path: Path) -> None:
    document = {
        "format": FORMAT,
        "version": VERSION,
        "equation": format_equation(fitted),
        "formula": format_formula(fitted.formula),
        **_encode_results(fitted),
        "dialect": fitted.schema.dialect._asdict(),
        "exact": _encode_sums(fitted),
    }
    text = json.dumps(document, indent=1, ensure_ascii=False, allow_nan=False)
    write_text(path, text + "\n", ".json")


def load_model(path: Path) -> FittedModel:
    validate_path(path)
    document = _read_document(path)
    try:
        fitted = solve_sums(_decode_sums(_migrate_document(document)))
        for key, value in _encode_results(fitted).items():
            if key not in document or document[key] != value:
                raise ValueError(f"its {key} entry disagrees with its exact sums")
    except LimitError:
        raise
    except (ValueError, ArithmeticError) as error:
        raise DataError(
            f"{os.fspath(path)} is damaged: {str(error).rstrip('.')}. Restore it from a copy, or "
            "fit the model again."
        ) from None
    return fitted


# Encoding


def _encode_results(fitted: FittedModel) -> JsonObject:
    """Return what another program needs. It follows from the sums, so it also detects damage."""
    solution, levels = fitted.solution, fitted.levels
    b = {
        term: to_float(value, f"the coefficient of {format_term(term)}")
        for term, value in zip(solution.terms, solution.b, strict=True)
    }
    numeric = [feature for feature in fitted.schema.features if not feature.is_categorical]
    has_baseline = {
        name
        for term in b
        for name, level in term.levels.items()
        if term - {Expression.from_level(name, level)}
        | {Expression.from_level(name, levels[name][0])}
        not in b
    }
    return {
        "target": fitted.schema.target.name,
        "fitted_target": fitted.fitted_target_name,
        "intercept": b.pop(CONSTANT, 0.0),
        "coefficients": {format_term(term): value for term, value in b.items()},
        "levels": levels,
        "baselines": {name: names[0] for name, names in levels.items() if name in has_baseline},
        "date_origin": "1970-01-01",
        "dates": [feature.name for feature in numeric if feature.is_date],
        "ranges": {
            f.name: [to_float(b, f.name) if b in f.known_range else None for b in (f.low, f.high)]
            for f in numeric
        },
        "rows": fitted.sums.n,
        "residual_df": solution.df,
        "r_squared": None if solution.r_squared is None else float(solution.r_squared),
    }


def _encode_sums(fitted: FittedModel) -> JsonObject:
    sums, formula = fitted.sums, fitted.formula
    log_weight_sum = fitted.solution.sums.log_weight_sum
    numerators, scales, weight_scale = sums.products.get_components()
    return {
        "has_intercept": formula.has_intercept,
        "is_weighted": sums.is_weighted,
        "rows_counted": sums.n_counted,
        "log_weight_sum": None if log_weight_sum is None else format_fraction(log_weight_sum),
        "target": {**_encode_variable(formula.target), **_encode_unit(sums.target)},
        "features": list(map(_encode_feature, sums.features)),
        "factors": dict(formula.factors),
        "numeric_booleans": formula.numeric_booleans,
        "effects": [list(map(_encode_variable, effect)) for effect in formula.effects],
        "terms": [list(map(_encode_variable, term)) for term in sums.terms[1:-1]],
        "divisors": list(map(format_fraction, scales)),
        "weight_divisor": format_fraction(weight_scale),
        "sums": [" ".join(map(format_fraction, row[i:])) for i, row in enumerate(numerators)],
    }


def _encode_feature(feature: Feature) -> JsonObject:
    entry = {"name": feature.name, "kind": feature.column_type, "is_named": feature.is_named}
    if feature.is_categorical:
        return {**entry, "order": feature.level_order}
    bounds = {"low": format_fraction(feature.low), "high": format_fraction(feature.high)}
    known_range = list(map(format_fraction, feature.known_range))
    return {**entry, **bounds, "known_range": known_range, **_encode_unit(feature)}


def _encode_unit(feature: Feature) -> JsonObject:
    return {"unit": feature.unit, "rounding": float(feature.rounding_error)}


def _encode_variable(variable: Expression) -> JsonObject:
    match variable:
        case "indicator", (name, level):
            return {"name": name, "level": level}
    match variable.base:
        case "constant", (value,):
            return {"constant": format_fraction(value), "power": variable.exponent}
        case "feature", (name,):
            return {"name": name, "function": None, "power": variable.exponent}
        case function, (("feature", (name,)),) if function in FUNCTIONS:
            return {"name": name, "function": function, "power": variable.exponent}
    operands = list(map(_encode_variable, variable.base.children))
    return {"operator": variable.base.operator, "operands": operands, "power": variable.exponent}


# Decoding. A ValueError means that the file is damaged.


def _read_document(path: Path) -> JsonObject:
    name = os.fspath(path)
    try:
        with open(path, "rb") as file:
            content = file.read(MAX_MODEL_BYTES + 1)
    except OSError as error:
        raise DataError(f"Cannot read {name}: {error.strerror}. Check the path.") from None
    if len(content) > MAX_MODEL_BYTES:
        raise LimitError(f"{name} exceeds the limit of {MAX_MODEL_BYTES:,} bytes for a model.")
    try:
        document = json.loads(content)
    except ValueError, RecursionError:
        document = None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise DataError(
            f"{name} is not a saved model, or is damaged. It must be a JSON file that model.save "
            "or --save-model wrote."
        )
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise DataError(f"{name} is damaged: it has no valid version. Restore it from a copy.")
    if version > VERSION:
        raise DataError(
            f"{name} is in version {version} of the format, which is newer than this purelinreg "
            f"reads (up to version {VERSION}). Upgrade purelinreg."
        )
    return document


def _migrate_document(document: JsonObject) -> JsonObject:
    """Return the document in the current version. Version 2 only added keys."""
    match document:
        case {"version": 1, "exact": {"features": list(features)} as exact}:
            features = [
                {**f, "known_range": [f.get("low"), f.get("high")]} if isinstance(f, dict) else f
                for f in features
            ]
            log_weight_sum = None if exact.get("is_weighted") else "0"
            exact = {
                **exact,
                "features": features,
                "numeric_booleans": [],
                "log_weight_sum": log_weight_sum,
            }
            return {**document, "dialect": {**Dialect()._asdict(), "missing": []}, "exact": exact}
    return document


def _decode_dialect(entry: object) -> Dialect:
    match entry:
        case {
            "delimiter": str(delimiter),
            "decimal": "." | "," | None as decimal,
            "day_first": bool() | None as day_first,
            "date_format": str() | None as date_format,
            "missing": list(missing),
            "is_decimal_explicit": bool(is_explicit),
        } if all(isinstance(code, str) for code in missing):
            reader.validate_options(
                reader.COMMAND_LINE, delimiter=delimiter, date_format=date_format
            )
            return Dialect(delimiter, decimal, day_first, date_format, tuple(missing), is_explicit)
    raise ValueError("its dialect entry is invalid")


def _decode_sums(document: JsonObject) -> Sums:
    match document:
        case {
            "rows": int(n),
            "exact": {
                "is_weighted": bool(is_weighted),
                "rows_counted": int(n_counted),
                "log_weight_sum": str() | None as log_weight_text,
                "features": list(features),
                "terms": list(terms),
                "target": dict(target_entry),
            } as exact,
        }:
            formula = _decode_formula(exact)
            target = _decode_unit(
                target_entry, Feature(formula.target.features[0], ColumnType.NUMBER)
            )
            dialect = _decode_dialect(document.get("dialect"))
            schema = Schema(tuple(map(_decode_feature, features)), target, dialect)
            summed_terms = (CONSTANT, *_decode_terms(terms), TARGET)
            _validate_terms(summed_terms[1:-1], formula, schema)
            log_weight_sum = None if log_weight_text is None else _decode_fraction(log_weight_text)
            gram = _decode_gram(exact, len(summed_terms))
            products = SumsOfProducts(n_counted, summed_terms, gram, log_weight_sum)
            is_consistent = is_weighted or n == n_counted == products.get_sum(CONSTANT)
            if is_consistent and 0 < n_counted <= n < MAX_ROW_COUNT:
                return Sums(n, is_weighted, formula, schema, products)
    raise ValueError("its 'rows' or 'exact' entry is missing or invalid")


def _decode_formula(exact: JsonObject) -> Formula:
    match exact:
        case {
            "has_intercept": bool(has_intercept),
            "effects": list(effects),
            "factors": dict(factors),
            "numeric_booleans": list(booleans),
        } if all(isinstance(name, str) for name in booleans):
            if all(isinstance(baseline, str | None) for baseline in factors.values()):
                target = _decode_variable(exact["target"])
                return Formula(
                    target,
                    _decode_terms(effects),
                    has_intercept,
                    tuple(factors.items()),
                    tuple(booleans),
                )
    raise ValueError("its has_intercept, effects or factors entry is invalid")


def _decode_feature(entry: object) -> Feature:
    match entry:
        case {"name": str(name), "kind": "text", "is_named": bool(is_named), "order": list(order)}:
            if all(isinstance(level, str) for level in order):
                return Feature(name, ColumnType.TEXT, is_named, level_order=tuple(order))
        case {
            "name": str(name),
            "kind": str(kind),
            "is_named": bool(is_named),
            "low": str(low),
            "high": str(high),
            "known_range": [] | [str(), str()] as known,
        } if kind in ("number", "date"):
            feature = Feature(
                name, ColumnType(kind), is_named, known_range=tuple(map(_decode_fraction, known))
            )
            bounded = feature._replace(low=_decode_fraction(low), high=_decode_fraction(high))
            return _decode_unit(entry, bounded)
    raise ValueError(f"{entry!r:.60} is not a feature")


def _decode_unit(entry: object, feature: Feature) -> Feature:
    match entry:
        case {"unit": str(unit), "rounding": float(error) | int(error)} if 0 <= error < 1:
            return feature._replace(unit=unit, rounding_error=float(error))
    raise ValueError(f"the unit or rounding of {feature.name} is invalid")


def _decode_terms(entries: list[Any]) -> tuple[Term, ...]:
    if len(entries) > MAX_TERMS:
        raise LimitError(f"The saved model exceeds the limit of {MAX_TERMS} terms.")
    if not all(isinstance(entry, list) and 0 < len(entry) <= MAX_TERMS for entry in entries):
        raise ValueError("a term is not a list of variables")
    return tuple(Term(*map(_decode_variable, entry)) for entry in entries)


def _decode_variable(entry: object) -> Expression:
    variable = _decode_expression(entry, depth=0)
    nodes = list(variable.iterate_nodes())
    if not variable.features or any(node.level is not None for node in nodes[1:]):
        raise ValueError("a variable has no feature, or computes with an indicator")
    if sum(bool(node.children) for node in nodes) > MAX_OPERATORS:
        raise LimitError(f"A saved expression exceeds the limit of {MAX_OPERATORS} operators.")
    return variable


def _decode_expression(entry: object, depth: int) -> Expression:
    match entry:
        case {"name": str(name), "level": str(level)}:
            return Expression.from_level(name, level)
        case {"power": int(power)} if not 0 < abs(power) <= MAX_DEGREE:
            raise ValueError(f"a power is 0, or exceeds the limit of {MAX_DEGREE}")
        case {"constant": str(value), "power": int(power)}:
            return Expression("constant", (_decode_fraction(value),)).raise_to_power(power)
        case {"name": str(name), "function": None, "power": int(power)}:
            return Expression.from_feature(name).raise_to_power(power)
        case {"name": str(name), "function": str(function), "power": int(power)} if (
            function in FUNCTIONS
        ):
            return Expression.from_feature(name).apply_function(function).raise_to_power(power)
        case {"operator": str(operator), "operands": list(operands), "power": int(power)} if (
            OPERAND_COUNTS.get(operator) == len(operands) and depth <= MAX_OPERATORS
        ):
            children = tuple([_decode_expression(operand, depth + 1) for operand in operands])
            return Expression(operator, children).raise_to_power(power)
    raise ValueError(f"{entry!r:.80} is not a variable")


def _validate_terms(terms: tuple[Term, ...], formula: Formula, schema: Schema) -> None:
    is_categorical = {feature.name: feature.is_categorical for feature in schema.features}
    if (
        len(is_categorical) < len(schema.features)
        or len(formula.target.features) > 1
        or formula.target.level is not None
        or len(set(terms)) < len(terms)
        or {term.effect for term in terms} != set(formula.effects)
        or any(is_categorical.get(n) != (n in t.levels) for t in terms for n in t.features)
    ):
        raise ValueError("its terms, effects and features disagree")


def _decode_gram(exact: JsonObject, size: int) -> GramMatrix:
    match exact:
        case {"sums": list(rows), "divisors": list(divisors), "weight_divisor": weight_divisor} if (
            len(rows) == len(divisors) == size
        ):
            upper = [list(map(_decode_integer, str(row).split(maxsplit=size))) for row in rows]
            *scales, weight_scale = map(_decode_integer, [*divisors, weight_divisor])
            is_triangle = list(map(len, upper)) == list(range(size, 0, -1))
            if is_triangle and min(*scales, weight_scale) > 0:
                full = [[upper[min(i, j)][abs(i - j)] for j in range(size)] for i in range(size)]
                return GramMatrix(full, scales, weight_scale)
    raise ValueError("its sums are not a full triangle, or a divisor is invalid")


def _decode_fraction(text: str) -> Fraction:
    return Fraction(*map(_decode_integer, text.split("/", 1)))


def _decode_integer(text: object) -> int:
    if not isinstance(text, str) or not re.fullmatch(r"-?[0-9]+", text):
        raise ValueError(f"{text!r:.40} is not an integer in a string")
    if len(text) > MAX_NUMBER_LENGTH:
        raise LimitError(f"A saved number exceeds the limit of {MAX_NUMBER_LENGTH:,} digits.")
    return int(Decimal(text))  # `int` alone rejects more than 4,300 digits
