"""A split is a partition that keeps rows paired, on the rows that scikit-learn picks."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import X, Y, assert_raises, parse_csv

import purelinreg as plr
from purelinreg import split

each_implementation = pytest.mark.parametrize("module", [split, plr], ids=["lesson", "public"])


@each_implementation
@given(st.integers(2, 60), st.integers(0, 2**32 - 1) | st.none(), st.data())
def test_a_split_is_a_partition_that_keeps_rows_paired(module, n, seed, draws):
    size = draws.draw(st.integers(1, n - 1))
    y = [-row for row in range(n)]
    x_train, x_test, y_train, y_test = module.train_test_split(
        range(n), y, test_size=size, random_state=seed
    )
    assert sorted(x_train + x_test) == list(range(n))
    assert len(x_test) == size
    assert y_train + y_test == [-row for row in x_train + x_test]


@pytest.mark.parametrize(
    ("n", "options", "test_rows"),
    [
        (30, {"test_size": 0.2, "random_state": 42}, [27, 15, 23, 17, 8, 9]),
        (10, {"random_state": 0}, [2, 8, 4]),
    ],
)
@each_implementation
def test_the_rows_are_those_of_scikit_learn(module, n, options, test_rows):
    assert module.train_test_split(range(n), **options)[1] == test_rows


@pytest.mark.parametrize(
    ("n", "options", "sizes"),
    [
        (100, {"test_size": 0.07}, [93, 7]),
        (100, {"train_size": 0.29}, [29, 71]),
        (100, {}, [75, 25]),
        (30, {"test_size": 1 / 3}, [20, 10]),
        (30, {"train_size": 2 / 3}, [20, 10]),
        (10, {"test_size": 0.21}, [7, 3]),
        (10, {"train_size": 0.79}, [7, 3]),
        (10, {"test_size": Fraction(1, 5)}, [8, 2]),
        (10, {"train_size": 4, "test_size": 0.11}, [4, 2]),
        (10, {"train_size": 0.5, "test_size": 5}, [5, 5]),
    ],
)
@each_implementation
def test_sizes(module, n, options, sizes):
    assert [len(part) for part in module.train_test_split(range(n), **options)] == sizes


@each_implementation
def test_without_shuffling_the_test_rows_follow_the_training_rows(module):
    assert module.train_test_split(X, train_size=2, test_size=2, shuffle=False) == [[1, 2], [3, 4]]


def test_without_a_seed_each_split_differs():
    assert plr.train_test_split(range(100)) != plr.train_test_split(range(100))


def test_names_and_exact_values_are_preserved_by_a_split():
    table = parse_csv(
        "a,g,b\n" + "".join(f"0.{i},{'uv'[i % 2]},{0.3 * i:.1f}\n" for i in range(1, 10))
    )
    for x in table["a"], table[["a", "g"]], {"a": table["a"], "g": iter(table["g"])}:
        x_train, x_test, y_train, y_test = plr.train_test_split(x, table["b"], random_state=1)
        model = plr.fit(x_train, y_train)
        assert (model.target, model.exact.coefficients["a"]) == ("b", 3)
        assert model.evaluate(x_test, y_test).mae == 0


@pytest.mark.parametrize(
    ("columns", "options", "exception_type", "terms"),
    [
        ([], {}, plr.DataError, ["column"]),
        ([X, Y[:4]], {}, plr.DataError, [5, 4]),
        ([{"a": X, "b": [1]}], {}, plr.DataError, ["a", 5, "b", 1]),
        ([[]], {}, plr.RegressionError, [0, "rows"]),
        ([X], {"test_size": 5}, plr.RegressionError, [0, 5]),
        ([X], {"test_size": 0}, plr.RegressionError, [5, 0]),
        ([X], {"test_size": 9}, plr.RegressionError, [5, 0, 9]),
        ([X], {"train_size": 9}, plr.RegressionError, [5, 9, 0]),
        ([X], {"test_size": 3, "train_size": 3}, plr.RegressionError, [5, 3]),
        *(
            ([X], {"test_size": size}, plr.RegressionError, [repr(size), 0, 1])
            for size in (0.0, 1.0, 1.5, "0.2", float("nan"))
        ),
        *(
            ([X], {"random_state": seed}, plr.RegressionError, ["random_state", seed, 2**32 - 1])
            for seed in (-1, 2**32, 0.5)
        ),
    ],
)
def test_an_invalid_split_raises(columns, options, exception_type, terms):
    with assert_raises(exception_type, *terms):
        plr.train_test_split(*columns, **options)


def test_a_split_follows_the_generators_of_numpy():
    numpy = pytest.importorskip("numpy")
    expected = plr.train_test_split(range(30), random_state=42)
    numpy.random.seed(42)
    assert plr.train_test_split(range(30)) == expected != plr.train_test_split(range(30))
    assert plr.train_test_split(range(30), random_state=numpy.random.RandomState(42)) == expected


def test_sizes_cannot_add_up_to_more_than_the_rows_even_if_they_round_to_fit():
    with assert_raises(plr.RegressionError, 0.55, 0.5, 10):
        plr.train_test_split(range(10), train_size=0.55, test_size=0.5)


@pytest.mark.parametrize(
    ("y", "options"),
    [
        ([*Y, 9], {}),
        (Y, {"test_size": 20}),
        (Y, {"test_size": -0.2}),
        (Y, {"test_size": 0.4, "train_size": 0.8}),
    ],
)
def test_the_lesson_raises_where_no_split_exists(y, options):
    with pytest.raises(ValueError, match=r"lengths|5 rows"):
        split.train_test_split(X, y, **options)
