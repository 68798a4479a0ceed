"""RunningLine equals `fit` bit for bit: on CPython, on MicroPython and in single precision."""

import ast
import math
import os
import pickle
import runpy
import shutil
import struct
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from support import ROOT, X, Y, assert_raises, finite_floats, run_python

import purelinreg as plr

SOURCE = ROOT / "purelinreg" / "running.py"
INVALID_VALUES = [math.nan, math.inf, -math.inf, None, "3", [1], 1j, Fraction(1, 3), Decimal("0.1")]

numbers = st.one_of(
    st.integers(-5, 5),
    st.integers(-(10**30), 10**30),
    st.floats(-100, 100),
    st.floats(-1e-320, 1e-320),
    st.floats(1.7e9, 1.7e9 + 60),
    finite_floats,
)


def build_line(x, y, line_type=plr.RunningLine):
    line = line_type()
    for point in zip(x, y, strict=True):
        line.add(*point)
    return line


def collect_results(make_line, new_x):
    """Return each result in hex, so that −0.0 and nan compare exactly, or None if it raises."""

    def get_result(name):
        try:
            value = getattr(make_line(), name)
            return (value(new_x) if name == "predict" else value).hex()
        except ValueError:
            return None

    return [get_result(name) for name in ("slope", "intercept", "r_squared", "predict")]


def collect_fit_results(points, new_x):
    return collect_results(lambda: plr.fit([x for x, _ in points], [y for _, y in points]), new_x)


@given(st.lists(st.tuples(numbers, numbers), max_size=10), numbers, st.randoms())
def test_it_equals_fit_after_any_additions_removals_and_rejected_values(points, new_x, random):
    line, current_points = plr.RunningLine(), []
    for point in points:
        line.add(*point)
        current_points.append(point)
        if random.random() < 0.3:
            line.remove(*current_points.pop(random.randrange(len(current_points))))
        method, invalid_value = (
            random.choice([line.add, line.remove]),
            random.choice(INVALID_VALUES),
        )
        with assert_raises(ValueError, repr(invalid_value), "int", "float"):
            method(point[0], invalid_value)
        assert line.n == len(current_points)
        assert collect_results(lambda: line, new_x) == collect_fit_results(current_points, new_x)


@given(st.integers(), st.integers(min_value=1), st.integers(-1200, 900))
@example(2**53 + 1, 1, 0)  # a tie, which rounds down to even
@example(2**53 + 3, 1, 0)  # a tie, which rounds up to even
@example(-1, 1, -1075)  # half of the smallest float
@example(2**60 + 1, 1, -1135)  # just over that, which double rounding would lose
def test_the_division_is_rounded_once(numerator, denominator, exponent):
    ratio = Fraction(numerator, denominator) * Fraction(2) ** exponent
    if abs(ratio) <= sys.float_info.max:
        line = build_line([0, ratio.denominator], [0, ratio.numerator])
        assert line.slope.hex() == float(ratio).hex()


def test_a_prediction_may_need_more_fraction_bits_than_the_points():
    assert build_line([0, 1], [3, 5]).predict(0.25) == 3.5


@pytest.mark.parametrize("invalid_value", INVALID_VALUES, ids=repr)
def test_an_invalid_x_changes_nothing(invalid_value):
    line = build_line(X, Y)
    for call in (lambda: line.add(invalid_value, 0.1), lambda: line.predict(invalid_value)):
        with assert_raises(ValueError, repr(invalid_value)):
            call()
    assert vars(line) == vars(build_line(X, Y))


@pytest.mark.parametrize(
    ("n", "point"), [(0, (0, 0)), (1, (-1, 2)), (2, (1, 4)), (5, (90.5, 4)), (5, (1, 7))]
)
def test_a_removal_that_leaves_infeasible_sums_changes_nothing(n, point):
    line = build_line(X[:n], Y[:n])
    with assert_raises(ValueError, *point):
        line.remove(*point)
    for remaining_point in zip(X[n:], Y[n:], strict=True):
        line.add(*remaining_point)
    assert (line.n, line.slope, line.intercept, line.r_squared) == (5, 1, 1.4, 25 / 33)


@pytest.mark.parametrize("x", [[], [3], [0.1, 0.1, 0.1]])
def test_there_is_no_line_without_two_different_x(x):
    with assert_raises(ValueError, "x", "slope"):
        build_line(x, Y[: len(x)]).predict(1)


def test_a_result_above_the_largest_float_is_rejected():
    line = build_line([0, 1e-300], [0, 1e300])
    with assert_raises(ValueError, "float"):
        line.predict(1)
    assert line.predict(1e-300) == 1e300


def test_numpy_integers_are_not_rounded_to_floats():
    numpy = pytest.importorskip("numpy")
    nanoseconds = numpy.array(X) + 17 * 10**17
    assert build_line(nanoseconds, numpy.array(Y, dtype="float32") / 8).slope == 1 / 8


def test_a_window_does_not_grow_as_it_slides():
    points = [(1.7e9 + i / 10, 20 + i % 7 / 10) for i in range(5000)]
    line = build_line(*zip(*points[:60], strict=True))
    size = len(pickle.dumps(line))
    for old, new in zip(points, points[60:], strict=False):
        line.remove(*old)
        line.add(*new)
    assert len(pickle.dumps(line)) <= size + 5  # a byte for each sum


def test_it_works_when_copied_alone(tmp_path):
    shutil.copy(SOURCE, tmp_path)
    code = "from running import *; a = RunningLine(); a.add(1, 3); a.add(2, 5); print(a.slope)"
    assert run_python("-E", "-S", "-c", code, cwd=tmp_path).stdout == "2.0\n"


def test_it_uses_no_syntax_that_is_too_new_for_micropython():
    """This needs no MicroPython. The formatter would otherwise introduce `except A, B:`."""
    ast.parse(SOURCE.read_bytes(), feature_version=(3, 9))


# Single precision


def round_to_single(value):
    return struct.unpack("f", struct.pack("f", value))[0]


@pytest.fixture(scope="module")
def single_precision_module():
    """running.py as it loads where `math` works in single precision."""
    single_precision_math = SimpleNamespace(
        frexp=lambda value: math.frexp(round_to_single(value)),
        ldexp=lambda value, exponent: round_to_single(math.ldexp(round_to_single(value), exponent)),
        isinf=math.isinf,
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "math", single_precision_math)
        return SimpleNamespace(**runpy.run_path(str(SOURCE)))


@pytest.mark.parametrize(
    ("numerator", "denominator", "expected"),
    [((2**24 + 1) * 2**60 + 1, 2**60, 2**24 + 2), (2**60 + 1, 2**210, 2.0**-149)],
    ids=["24 significant bits", "149 fraction bits"],
)
def test_it_detects_the_precision_of_the_platform(
    single_precision_module, numerator, denominator, expected
):
    """Each ratio is just above a tie, so rounding it first to another precision rounds it down."""
    assert (
        build_line([0, denominator], [0, numerator], single_precision_module.RunningLine).slope
        == expected
    )


singles = st.floats(-(2.0**20), 2.0**20, width=32) | st.floats(0, 2.0**-140, width=32)


@given(st.lists(st.tuples(st.integers(1_700_000_000, 1_700_000_060), singles), max_size=8))
def test_in_single_precision_the_slope_is_the_nearest_single(single_precision_module, points):
    x, y = zip((1_699_999_999, 0.0), (1_700_000_061, 0.0), *points, strict=True)
    slope, exact = (
        build_line(x, y, single_precision_module.RunningLine).slope,
        plr.sum_formula(x, y).slope,
    )
    [bits] = struct.unpack("I", struct.pack("f", abs(slope)))
    neighbors = struct.unpack("2f", struct.pack("2I", max(bits - 1, 0), bits + 1))
    assert slope == round_to_single(slope)
    assert all(abs(Fraction(slope) - exact) <= abs(Fraction(v) - abs(exact)) for v in neighbors)


# MicroPython, which neither parses nor prints floats exactly, so they are encoded as integers

REPLAY = """
from math import frexp, ldexp
from running import RunningLine

def print_result(result):
    try:
        fraction, exponent = frexp(result())
        print("nan" if fraction != fraction else "%dp%d" % (int(ldexp(fraction, 53)), exponent))
    except ValueError:
        print("rejected")

for step in open("steps.txt"):
    action, x, y = eval(step)
    if action == "start":
        line = RunningLine()
        continue
    print_result(lambda: getattr(line, action)(x, y) or line.n)
    for result in (lambda: line.slope, lambda: line.intercept, lambda: line.r_squared):
        print_result(result)
    print_result(lambda: line.predict(y))
"""


@pytest.fixture
def micropython(tmp_path):
    """A function that runs a script in a directory that contains a copy of running.py."""
    program = os.environ.get("PURELINREG_MICROPYTHON")
    if not program:
        pytest.skip("PURELINREG_MICROPYTHON is not set; .ci/run sets it")
    shutil.copy(SOURCE, tmp_path)

    def run_script(script, *options):
        (tmp_path / "main.py").write_text(script, encoding="utf-8")
        command = [program, *options, "main.py"]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    return run_script


def format_literal(value):
    if not isinstance(value, float):
        return repr(value)
    if not math.isfinite(value):
        return f"float('{value}')"
    fraction, exponent = math.frexp(value)
    return f"ldexp({int(fraction * 2**53)}, {exponent - 53})"


def format_result(result):
    if result in (None, "nan"):
        return result or "rejected"
    fraction, exponent = math.frexp(float.fromhex(result))
    return f"{int(fraction * 2**53)}p{exponent}"


def generate_steps(random):
    """Yield each step, whether it is valid, and the points in the line after it."""
    generators = [
        lambda: random.randint(-3, 3),
        lambda: random.randint(-(2**70), 2**70),
        lambda: random.gauss(20, 5),
        lambda: 1.7e9 + random.random(),
        lambda: random.randint(-99, 99) * 5e-324,
        lambda: math.ldexp(random.uniform(-1, 1), random.randint(-1074, 1024)),
    ]
    draw_x, draw_y = random.sample(generators, 2), random.sample(generators, random.randint(1, 2))
    current_points = []
    for _ in range(12):
        point, uniform_value = (random.choice(draw_x)(), random.choice(draw_y)()), random.random()
        if uniform_value < 0.1:
            yield ("add", random.choice(INVALID_VALUES[:6]), point[1]), False, current_points
        elif uniform_value < 0.4 and current_points:
            yield (
                ("remove", *current_points.pop(random.randrange(len(current_points)))),
                True,
                current_points,
            )
        else:
            current_points.append(point)
            yield ("add", *point), True, current_points


def test_on_micropython_it_equals_fit(micropython, tmp_path):
    steps, expected = [], []
    for seed in range(30):
        steps.append(("start", 0, 0))
        for step, is_valid, current_points in generate_steps(Random(seed)):
            steps.append(step)
            n = float(len(current_points)).hex() if is_valid else None
            expected += map(format_result, [n, *collect_fit_results(current_points, new_x=step[2])])
    (tmp_path / "steps.txt").write_text(
        "".join(", ".join(map(format_literal, s)) + "\n" for s in steps)
    )
    assert micropython(REPLAY).split() == expected


def test_on_micropython_the_example_runs_in_the_stated_heap(micropython):
    script = (ROOT / "examples" / "rolling_trend.py").read_text(encoding="utf-8")
    stdout = micropython(script.replace("purelinreg.running", "running"), "-X", "heapsize=30K")
    assert stdout == run_python("-m", "examples.rolling_trend").stdout
