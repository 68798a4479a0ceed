"""Selecting the rows of a Table, and adding columns to it."""

from datetime import date
from fractions import Fraction

import pytest
from support import ROOT, SHOPS_CSV, assert_raises, parse_csv

import purelinreg as plr

MASK = [True, False, False, True, True]


@pytest.mark.parametrize(
    ("module_name", "build_mask"),
    [
        ("builtins", lambda _: MASK),
        ("builtins", lambda _: tuple(MASK)),
        ("builtins", lambda _: iter(MASK)),
        ("builtins", lambda _: parse_csv("m\n" + "\n".join(map(str, MASK)))["m"]),
        ("numpy", lambda numpy: numpy.array(MASK)),
        ("numpy", lambda numpy: list(numpy.array(MASK))),
        ("pandas", lambda pandas: pandas.Series(MASK, dtype="boolean")),
        ("polars", lambda polars: polars.Series(MASK)),
        ("pyarrow", lambda pyarrow: pyarrow.array(MASK)),
    ],
)
def test_a_mask_selects_rows(module_name, build_mask):
    module, table = pytest.importorskip(module_name), parse_csv(SHOPS_CSV)
    for selected in table[build_mask(module)], table.take(build_mask(module)):
        assert (list(selected["x"]), list(selected.lines)) == ([1, 4, 5], [2, 5, 6])
    for name, expected in ("x", [1, 4, 5]), ("shop", ["a", "d", "e"]):
        assert (
            list(table[name][build_mask(module)])
            == list(table[name].take(build_mask(module)))
            == expected
        )


def test_a_fit_of_masked_rows():
    salaries = plr.read_csv(ROOT / "examples" / "salaries.csv")
    senior = salaries.take([years > 5 for years in salaries["Years"]])
    model = plr.fit(senior["Years"], senior["Salary"])
    assert (model.n, round(model.slope, 2)) == (23, 4497.33)


@pytest.mark.parametrize(
    ("selection", "terms"),
    [
        ([True, False], ["mask", 2, 5]),
        ([True, 0, 1, 1, 0], [0, "index 1"]),
        ([2, True], ["True", "index 1"]),
        ([True, None, True, True, True], ["None", "index 1"]),
        ([0, 1.0], ["1.0", "index 1"]),
    ],
)
def test_an_invalid_selection_raises(selection, terms):
    table = parse_csv(SHOPS_CSV)
    for container in table, table["x"], table["shop"]:
        with assert_raises(plr.DataError, *terms):
            container.take(selection)
        with pytest.raises(plr.DataError):
            container[selection]


@pytest.mark.parametrize(
    "indices", [range(-2), range(1, -1), range(-2, -3), range(-2, 2), range(4, -1, -2), range(1, 4)]
)
def test_a_range_selects_the_same_rows_as_its_list(indices):
    table = parse_csv(SHOPS_CSV)
    for name, values in ("x", [1, 2, 3, 4, 5]), ("shop", "abcde"):
        expected = [values[i] for i in indices]
        assert list(table.take(indices)[name]) == list(table[name].take(indices)) == expected


@pytest.mark.parametrize("indices", [[-1], range(-1, 0)])
def test_a_negative_index_keeps_a_missing_value_missing(indices):
    with assert_raises(plr.DataError, "line 3", "missing"):
        parse_csv("x,y\n1,2\n2,\n")["y"].take(indices).compute_mean()


def test_an_added_column_is_exact_and_has_its_name_and_lines():
    table = parse_csv("X,Y\n0.1,3\n\n0.7,1\n0.2,5\n")
    extended = table.add_column("XY", table["X"] * table["Y"] / 3)
    assert (table.columns, extended.columns) == (["X", "Y"], ["X", "Y", "XY"])
    assert extended["xy"].to_fractions() == [Fraction(1, 10), Fraction(7, 30), Fraction(1, 3)]
    assert (extended["XY"].name, list(extended["XY"].metadata.lines)) == ("XY", [2, 4, 5])
    assert plr.fit(extended, formula="Y ~ XY").coefficients.keys() == {"XY"}


def test_an_added_column_stays_aligned_with_its_rows():
    table = parse_csv(SHOPS_CSV.replace("b,2,4", "b,2,"))[::-1]
    table = table.add_column("z", table["x"] * 10).add_column("g", table["shop"])
    parts = [table[1:4], table[MASK], table.take([3, 3, 0]), table.drop_missing()]
    for part in (
        *parts,
        table[["g", "z", "x", "shop"]],
        *plr.train_test_split(table, random_state=1),
    ):
        assert (list(part["z"]), list(part["g"])) == (list(part["x"] * 10), list(part["shop"]))
        assert list(part.labels("z")) == [f"{label}0" for label in part.labels("x")]
        assert list(part["z"].metadata.lines) == list(part.lines)


@pytest.mark.parametrize(
    ("values", "column_type", "labels"),
    [
        ([2.5, None, 10**20 + 1], "number", ["2.5", None, str(10**20 + 1)]),
        ([True, float("nan"), False], "boolean", ["True", None, "False"]),
        (["north", None, "south"], "text", ["north", None, "south"]),
        ([date(2024, 3, 1), None, date(1970, 1, 1)], "date", ["2024-03-01", None, "1970-01-01"]),
    ],
)
def test_an_added_list_keeps_its_type_and_missing_values(values, column_type, labels):
    table = parse_csv(SHOPS_CSV)[:3].add_column("z", values)
    assert (table["z"].column_type, list(table.labels("z"))) == (column_type, labels)
    assert list(table.drop_missing().lines) == [2, 4]


def test_an_added_column_replaces_one_of_exactly_the_same_name():
    table = parse_csv(SHOPS_CSV)
    table = table.add_column("x", table["x"] * 2).add_column("Y", range(5))
    assert (table.columns, table["X"][0], table["y"][0]) == (["shop", "x", "y", "Y"], 2, 2)


@pytest.mark.parametrize(
    ("name", "values", "terms"),
    [
        ("z", [1, 2], ["z", 2, 5]),
        ("z", 3, ["z", "int"]),
        ("z", [1, 2, 3, 4, "a"], ["'a'", "index 4"]),
        ("", range(5), ["name"]),
    ],
)
def test_an_invalid_added_column_raises(name, values, terms):
    with assert_raises(plr.DataError, *terms):
        parse_csv(SHOPS_CSV).add_column(name, values)


def test_an_added_column_is_converted_as_an_argument_of_fit_is():
    numpy, pandas = map(pytest.importorskip, ("numpy", "pandas"))
    table = parse_csv("x,y\n1,2\n2,4\n3,5\n4,4\n5,7\n6,9\n")
    categories = pandas.Categorical([3, 1, 3, 1, 1, None], categories=[3, 1])
    model = plr.fit(table.add_column("g", categories).drop_missing(), formula="y ~ g")
    assert model.coefficients == {"g[1]": 1.5}
    a = numpy.array([0.1, 0.2, 0.4, 0.7, 0.9, numpy.nan], dtype="f4")
    for store in list, numpy.array:
        added = table.add_column("a", store(a)).add_column("b", store(3 * a)).drop_missing()
        with pytest.raises(plr.NoUniqueAnswerError, match="collinear"):
            plr.fit(added, formula="y ~ a + b")
    times = pandas.date_range("2024-03-01", periods=6)
    with pytest.raises(plr.DataError, match="zone"):
        table.add_column("t", [*times[:5], times[5].tz_localize("UTC")])


def get_printed_cells(table):
    return [line.split() for line in str(table).splitlines()]


def test_a_table_shows_its_cells_as_parsed():
    table = parse_csv("x;day;f;g\n1.200,5 €;13/02/2024;true;a\n3 €;;FALSE;<b>\n")
    table = table.add_column("half", table["x"] / 2)
    assert get_printed_cells(table)[:3] == [
        ["line", "x", "day", "f", "g", "half"],
        ["2", "1200.5", "2024-02-13", "True", "a", "600.25"],
        ["3", "3", "NA", "False", "<b>", "1.5"],
    ]
    assert "<td>&lt;b&gt;</td><td>1.5</td>" in table._repr_html_()


def test_a_large_table_shows_its_first_and_last_rows_and_columns():
    rows = [
        [f"c{j}" for j in range(14)],
        *([str(i * 100 + j) for j in range(14)] for i in range(200)),
    ]
    header, *cells, _, footer = get_printed_cells(parse_csv("\n".join(map(",".join, rows))))
    assert header[6:9] == ["c5", "...", "c8"] and footer[:4] == ["200", "rows", "of", "14"]
    assert [row[-1] for row in cells[4:7]] + cells[-1][:2] == [
        "413",
        "...",
        "19513",
        "201",
        "19900",
    ]


def test_a_column_that_cannot_be_parsed_shows_its_text():
    table = parse_csv("x,day,huge\n1,01/02/2024,1e400\n2,03/04/2024,1\n")
    assert get_printed_cells(table)[1] == ["2", "1", "01/02/2024", "1e400"]
    assert "0 rows" in str(table[:0]) and "0 columns" in str(table[[]])


def test_a_table_converts_to_a_dict_and_a_data_frame():
    table = parse_csv("g,x\na,1.5\nb,2\n")
    expected = {"g": ["a", "b"], "x": [1.5, 2]}
    assert {name: list(column) for name, column in dict(table).items()} == expected
    assert pytest.importorskip("pandas").DataFrame(dict(table)).to_dict("list") == expected
