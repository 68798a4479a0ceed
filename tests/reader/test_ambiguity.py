"""No row is excluded or added silently, and the option that an error names resolves it."""

import ast
import io
import random
import re
import shlex
import statistics
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support import FIVE_CSV, SHOPS_CSV, X, Y, assert_raises, contains_terms, load_cases, parse_csv

import purelinreg as plr

ROWS = FIVE_CSV.partition("\n")[2]
SUMMARY_LIKE_LABELS = [
    "Total", "Total Tools", "Sum", "Average", "Mean", "Max", "N", "SD", "All Saints", "# of users",
    "#1", "Serum total", "Na", "None", "", "x", "Range Rover",
]  # fmt: skip


@pytest.mark.parametrize("case", load_cases("files.json"), ids=lambda case: case["name"])
def test_known_cases(case, cli):
    path = Path("case.csv")
    path.write_bytes(case["csv"].encode(case.get("encoding", "utf-8")))
    arguments = ["fit", path, *case["args"]]
    status, _, message = cli.run_command(*arguments)
    if "expect" not in case or (status and "or_error_mentions" in case):
        terms = case.get("error_mentions") or case["or_error_mentions"]
        assert status == 2 and [term for term in terms if term not in message.lower()] == []
        suggestions = re.findall(r"(--[a-z-]+ \S+) ", message)
        if "expect" not in case or not suggestions or case["expect"].get("dropped_rows"):
            return
        arguments += shlex.split(suggestions[terms == ["--keep"]])
    result = cli.get_json(*arguments)
    [result["slope"]] = result["coefficients"].values()
    assert {key: result[key] for key in case["expect"]} == case["expect"]


def read_points(text, **options):
    table = parse_csv(text, **options).drop_missing("x", "y")
    return list(zip(table["x"], table["y"], strict=True))


def read_chunked_points(text, **options):
    chunks = [c.drop_missing("x", "y") for c in plr.read_csv_chunks(io.StringIO(text), **options)]
    return [point for chunk in chunks for point in zip(chunk["x"], chunk["y"], strict=True)]


def read_with_suggestion(reader, text, option=r"\w+"):
    """Return the points, and the option that an error suggested and that was then passed."""
    try:
        return reader(text), None
    except plr.DataError as error:
        assert "--" not in str(error)
        suggestion = re.search(rf'\b({option})=("[^"]*"|\[.*?\]|\w+) ', str(error))
        return reader(text, **{suggestion[1]: ast.literal_eval(suggestion[2])}), suggestion[
            0
        ].strip()


@pytest.mark.parametrize("reader", [read_points, read_chunked_points])
@pytest.mark.parametrize(
    ("text", "option"),
    [
        pytest.param(SHOPS_CSV + ",15,22\n", 'skip="7"', id="a sum with no label"),
        pytest.param(SHOPS_CSV.replace("a,1", "World,15,22\na,1"), 'skip="2"', id="a sum on top"),
        pytest.param(SHOPS_CSV + "Total,99,99\n", 'skip="7"', id="a total of other rows"),
        pytest.param(SHOPS_CSV + "Mean,3,4.4\nSD,1.6,1.8\nN,5,5\n", 'skip="8-9"', id="statistics"),
        pytest.param(
            FIVE_CSV.replace("\n", ",site\n") + "3,4.4,Mean\n1.6,1.8,SD\n",
            'skip="7-8"',
            id="statistics labeled on the right",
        ),
        pytest.param(SHOPS_CSV + "Source: a survey, 2020\n", 'skip="7"', id="a footnote"),
        pytest.param(
            SHOPS_CSV.replace("a,1", "East,3,6\na,1").replace("c,3", "West,12,16\nc,3")
            + "Grand Total,15,22\n",
            'skip="2,5,9"',
            id="a compact pivot table",
        ),
        pytest.param(
            SHOPS_CSV.replace("c,3", "Mean,1.5,3\nc,3") + "Mean,4,5.3\n",
            'skip="4,8"',
            id="a mean below each group",
        ),
        pytest.param(FIVE_CSV + "\na,b,c\n" + "1,2,3\n" * 9, 'skip="8-"', id="a wider table below"),
        pytest.param(FIVE_CSV + "\nRun 2\n9,9\n", 'skip="8-"', id="a table with only a title"),
        pytest.param("lat,lon\n52.5,13.4\n\n" + FIVE_CSV, 'skip="1-3"', id="a row of details"),
        pytest.param(
            FIVE_CSV.replace(",", " ") + "\nTable 2\nx y\n9 9\n", 'skip="8-"', id="spaced tables"
        ),
        pytest.param("x,y\n2019,2020\n" + ROWS, 'skip="2"', id="years below the header"),
        pytest.param(FIVE_CSV + "6,-99.9\n7,9999\n", "missing=[-99.9, 9999]", id="two codes"),
        pytest.param(FIVE_CSV + "6,-9.990e+02\n", "missing=[-999]", id="a code as NumPy saves it"),
    ],
)
def test_an_ambiguous_row_raises_and_the_suggested_option_resolves_it(reader, text, option):
    assert read_with_suggestion(reader, text) == (list(zip(X, Y, strict=True)), option)


@pytest.mark.parametrize("reader", [read_points, read_chunked_points])
def test_a_sentinel_is_ambiguous_only_if_no_other_value_is_near(reader):
    text = "x,y\n1,-999\n" + "2,5\n" * 40_000
    assert read_with_suggestion(reader, text)[1] == "missing=[-999]"
    assert read_with_suggestion(reader, text, "keep")[0][0] == (1, -999)
    assert read_with_suggestion(reader, text + "3,-800\n")[1] is None


def test_totals_of_subtotals_are_verified():
    towns = "a,1,2\nb,2,4\nA total,3,6\nc,3,5\nd,4,4\nB total,7,9\n"
    text = f"name,x,y\n{towns}North total,10,15\n{towns}South total,10,15\nTotal,20,30\n"
    assert read_points(text) == list(zip(X, Y, strict=True))[:4] * 2


def test_a_suggestion_includes_the_lines_that_are_already_skipped():
    with assert_raises(plr.DataError, "line 7", 'skip="3,7"'):
        parse_csv(SHOPS_CSV + "Median,3,4\n", skip=[3])


@pytest.mark.parametrize("command", ["fit", "check", "explain", "report"])
def test_every_command_takes_the_options(cli, command):
    source = '"Notes\n\nx y\n1 2\n2 4\nlost\n3 5\n4 4\n5 7\n6 n.d.\n-999 1\n15 22\n'
    arguments = ["--header", 3, "--skip", 6, "--skip", "12-", "--keep", 4, "--delimiter", "space"]
    arguments += ["--missing", "-999", "--missing", "n.d."]
    arguments += ["--output", "out.html"] if command == "report" else []
    assert contains_terms(
        cli.get_unwrapped_output(command, source, *arguments), "2 rows", "lines 10 and 11"
    )


def generate_points(draw, n):
    """Return synthetic measurements of any scale, integer or not, and of one sign or both."""
    columns = []
    for _ in "xy":
        size, decimals, low = (
            draw.choice([10, 100, 10**4]),
            draw.choice([0, 1, 2]),
            draw.choice([0, -1]),
        )
        columns.append([round(size * draw.uniform(low, 1), decimals or None) for _ in range(n)])
    return list(zip(*columns, strict=True))


def generate_valid_table(draw, label_probability):
    points = generate_points(draw, draw.choice([3, 5, 8, 20, 60]))
    labels = [
        draw.choice(SUMMARY_LIKE_LABELS) if draw.random() < label_probability else f"shop {i}"
        for i in range(len(points))
    ]
    return "name,x,y\n" + "".join(
        f"{a},{x},{y}\n" for a, (x, y) in zip(labels, points, strict=True)
    ), points


@settings(max_examples=400)
@given(st.integers(0, 10**9), st.sampled_from([read_points, read_chunked_points]))
def test_data_rows_with_summary_labels_are_never_lost(seed, reader):
    text, points = generate_valid_table(random.Random(seed), label_probability=0.3)
    assert read_with_suggestion(reader, text, "keep")[0] == points


def test_a_valid_table_is_seldom_ambiguous():
    tables = [
        generate_valid_table(random.Random(seed), label_probability=0)[0] for seed in range(500)
    ]
    assert (
        sum(read_with_suggestion(read_points, text, "keep")[1] is not None for text in tables) <= 2
    )


def generate_annotated_table(draw, n):
    points = generate_points(draw, n)
    xs, ys = zip(*points, strict=True)
    sums, means = [round(sum(xs), 2), round(sum(ys), 2)], [round(sum(c) / n, 2) for c in (xs, ys)]
    preambles = [[], [["Annual report"]], [["Sales", "by shop"], []], [["# made on 3 March"]]]
    summaries = [
        [], [["Total", *sums]], [[], ["Grand total", *sums]], [["", *sums]], [["World", *sums]],
        [["Mean", *means], ["SD", 1.5, 2.5]], [["Sum", *sums], ["Average", *means]],
        [["Median", sorted(xs)[n // 2], sorted(ys)[n // 2]]],
    ]  # fmt: skip
    footers = [
        [], [["Source: a survey"]], [[], ["* Figures are rounded", "", ""]],
        [[], ["Last year"], ["name", "x", "y"], ["p", 7, 1], ["q", 9, 3]],
        [[], ["town", "area", "people", "rain"], *[["p", 7, 1, 4]] * 12],
    ]  # fmt: skip
    rows = [
        *draw.choice(preambles),
        ["name", "x", "y"],
        *([f"s{i}", *p] for i, p in enumerate(points)),
    ]
    rows += draw.choice(summaries) + draw.choice(footers)
    delimiter = draw.choice([",", ";", "\t", "   "])
    return "".join(delimiter.join(map(str, row)) + "\n" for row in rows), points


@settings(max_examples=150)
@given(
    st.integers(0, 10**9),
    st.integers(4, 300),
    st.integers(1, 2000),
    st.sampled_from([read_points, read_chunked_points]),
)
def test_annotations_at_any_length_give_the_clean_rows_or_an_option_that_does(
    seed, n, size, reader
):
    text, points = generate_annotated_table(random.Random(seed), n)
    clean = "x,y\n" + "".join(f"{x},{y}\n" for x, y in points)
    assume(
        read_with_suggestion(read_points, clean, "keep")[1] is None
    )  # by chance, it may hold a code such as -99
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("purelinreg.reader.body.BATCH_CHARACTER_COUNT", size)
        assert read_with_suggestion(reader, text)[0] == points


SHOPS = "A,12,30\nB,17,41\nC,9,20\n", "D,22,60\nE,31,77\n"
UNLABELED = {
    "subtotals below their groups": ("{0}Europe,38,91\n{1}Asia,53,137\n", "5,8"),
    "subtotals above their groups": ("Europe,38,91\n{0}Asia,53,137\n{1}", "2,6"),
    "a block of statistics": (
        "{0}{1}count,5,5\nmean,18,46\nmin,9,20\n25%,12,30\nmax,31,77\n",
        "7-11",
    ),
}


@pytest.mark.parametrize("name", UNLABELED)
def test_summaries_without_a_known_label_are_ambiguous(name):
    layout, lines = UNLABELED[name]
    text = "place,x,y\n" + layout.format(*SHOPS)
    with assert_raises(plr.DataError, f"line {lines[0]}", f'skip="{lines}"'):
        parse_csv(text)
    assert list(parse_csv(text, skip=lines)["x"]) == [12, 17, 9, 22, 31]


@pytest.mark.parametrize("reader", [read_points, read_chunked_points])
@pytest.mark.parametrize("n", [7, 20_000])
@pytest.mark.parametrize(
    ("header", "row", "names"),
    [
        pytest.param("x,y", "{x},{y}", ["mean"], id="no label"),
        pytest.param("x,y", "{x},{y}", ["sum", "mean", "sd"], id="several with no label"),
        pytest.param("x,y,name", "{x},{y},{name}", ["mean", "sd"], id="labels on the right"),
        pytest.param("name,x,y", "值{i},{x},{y}", ["mean", "sd"], id="labels that say nothing"),
    ],
)
def test_last_rows_that_hold_the_means_are_ambiguous(reader, n, header, row, names):
    draw = random.Random(n)
    points = [(round(draw.uniform(0, 50), 1), draw.randrange(900)) for _ in range(n)]
    functions = {"sum": sum, "mean": statistics.mean, "sd": statistics.stdev}
    rows = [("shop", *point) for point in points]
    rows += [
        (name, *(round(functions[name](c), 4) for c in zip(*points, strict=True))) for name in names
    ]
    lines = [row.format(i=i, name=name, x=x, y=y) for i, (name, x, y) in enumerate(rows)]
    text = "\n".join([header, *lines])
    assert read_with_suggestion(reader, text, "skip")[0] == points
    assert len(read_with_suggestion(reader, text, "keep")[0]) == len(rows)


def test_a_last_row_may_lie_at_the_center_of_a_tight_line():
    assert len(parse_csv("x,y\n0,3.00\n25,21.27\n75,57.83\n100,76.10\n50,39.55\n")) == 5


def test_four_even_steps_from_zero_are_no_sum():
    assert len(parse_csv("t,s\n0,0\n0.5,1.2\n1.0,2.4\n1.5,3.6\n")) == 4


@pytest.mark.parametrize("reader", [read_points, read_chunked_points])
@pytest.mark.parametrize(
    ("cell", "dropped_cell", "option", "expected"),
    [
        ("1,250", "940152,600", 'decimal="."', 1250),
        ("02/01/1970", "01/13/1970", 'date_format="%d/%m/%Y"', 1),
    ],
)
def test_a_dropped_row_does_not_decide_a_format(reader, cell, dropped_cell, option, expected):
    text = f"x\ty\n{cell}\t2\n{dropped_cell}\t\n"
    assert read_with_suggestion(reader, text) == ([(expected, 2)], option)


@pytest.mark.parametrize("reader", [read_points, read_chunked_points])
def test_a_summary_row_does_not_decide_a_format(reader):
    text = "g\tx\ty\na\t1,250\t1\nb\t2,250\t5\nc\t1,000\t3\nTotal\t4500.0\t9\n"
    with assert_raises(plr.DataError, "'1,250'", "line 2", 'decimal="."'):
        reader(text)


@pytest.mark.parametrize("reader", [read_points, read_chunked_points])
def test_a_row_that_lacks_only_an_unused_value_decides_a_format(reader):
    assert reader("x;y;z\n1,250;2;7\n2,5;4;\n") == [(1.25, 2), (2.5, 4)]


def test_rows_that_start_with_a_comment_character_are_ambiguous_unless_all_do():
    with assert_raises(plr.DataError, "line 3", 'skip="3,5"', 'keep="3,5"'):
        parse_csv(SHOPS_CSV.replace("b,", "#b,").replace("d,", "# d,"))
    text = re.sub(r"\n(?=.)", "\n#", SHOPS_CSV) + "Total,15,22\n"
    assert read_points(text) == list(zip(X, Y, strict=True))


def test_a_last_row_of_means_is_ambiguous_only_with_more_decimals_than_the_others():
    text = "name,x,y\na,11,21\nb,14,35\nc,19,38\nd,23,52\ne,31,61\nf,33,61\n"
    with assert_raises(plr.DataError, "line 8", 'skip="8"'):
        parse_csv(text + "Keskiarvo,21.8,44.7\n")
    assert len(parse_csv(text + "g,22,45\n")) == 7


@pytest.mark.parametrize("text", ["x,y\n1,1,200\n2,2,400\n", "x,y\na,1,2\na,2,4\n"])
def test_no_suggestion_skips_every_row(text):
    with pytest.raises(plr.DataError) as exception_info:
        parse_csv(text)
    assert "skip" not in str(exception_info.value)


def test_numbers_that_spell_dates_are_numbers_if_one_does_not_or_with_the_option():
    assert parse_csv("x,y\n202312,1\n202401,2\n202413,4\n")["x"][0] == 202312
    assert parse_csv("x,y\n202312,1\n202401,2\n", decimal=".")["x"][0] == 202312


def test_chunks_take_two_passes_over_the_file():
    class CountingFile(io.StringIO):
        seek_count = 0

        def seek(self, offset):
            self.seek_count += 1
            return super().seek(offset)

    file = CountingFile(SHOPS_CSV + "f,999,400\ng,800,3\nTotal,1814,425\n")
    assert [len(chunk["x"]) for chunk in plr.read_csv_chunks(file)] == [7]
    assert file.seek_count == 1


@pytest.mark.parametrize("read_table", [plr.read_csv, lambda file: next(plr.read_csv_chunks(file))])
def test_two_spellings_of_a_level_raise_even_in_different_chunks(read_table):
    text = "g,y\n" + "north,1\n" * 20_000 + "North,2\n"
    with assert_raises(plr.DataError, "'north'", "line 2", "'North'", "line 20002"):
        read_table(io.StringIO(text))["g"]


def test_a_sum_in_one_column_is_ambiguous_only_if_the_other_columns_may_be_rates():
    text = "id,count,rate,south\n1,9,0.27,1\n2,6,0.21,0\n3,4,0.16,0\n4,1,0.25,1\n"
    assert len(parse_csv(text + "5,20,0.11,1\n")) == 5
    with assert_raises(plr.DataError, "line 6", 'skip="6"'):
        parse_csv(text + "5,20,0.22,0.5\n")


EVIDENCE_CELLS = [
    ["1,250", "2,500", "0,125", "2.5", "875", "1.250"],
    ["3", "8", "-999", "-800", "9999", "low"],
    ["01/02/2024", "13/02/2024", "02/13/2024", "2024-03-14"],
    ["202401", "202402", "202413", "7"],
    ["EU", "NA", "north", "North", "1", "2"],
]


@given(st.integers(0, 10**9))
def test_chunks_keep_all_the_evidence_for_a_format(seed):
    draw = random.Random(seed)
    columns = []
    for cells in draw.choices(EVIDENCE_CELLS, k=3):
        column = draw.choices([*draw.sample(cells, 2), ""], [9, 3, 1], k=120)
        column[draw.randrange(120)] = draw.choice(cells)
        columns.append(column)
    rows = zip(range(120), *columns, strict=True)
    text = "i\tx\ty\tz\n" + "".join("\t".join(map(str, row)) + "\n" for row in rows)

    def read_x(read_tables):
        try:
            tables = read_tables(io.StringIO(text))
            return [x for table in tables for x in table.drop_missing("x", "y")["x"]]
        except plr.DataError:
            return None

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("purelinreg.reader.chunks.MIN_NEW_ROW_COUNT", 5)
        patch.setattr("purelinreg.reader.body.BATCH_CHARACTER_COUNT", 100)
        patch.setattr("purelinreg.reader.pipeline.SAMPLE_LINE_COUNT", 20)
        assert read_x(plr.read_csv_chunks) == read_x(lambda file: [plr.read_csv(file)])


SERIES_IN_ROWS = "2001,2002,2003,2004,2005\n2,4,5,4,7\n"


@pytest.mark.parametrize("padding", ["", ",,,"])
@pytest.mark.parametrize(
    "top",
    [SERIES_IN_ROWS, SERIES_IN_ROWS + "\n", "1,2,3,4,5\n2,4,5,4,7\n", "x,1,2,3,4\ny,2,4,5,4\n"],
)
def test_rows_of_numbers_that_are_much_wider_than_the_table_are_never_part_of_it(top, padding):
    text, options = top + ROWS.replace("\n", padding + "\n"), {}
    try:
        parse_csv(text)
    except plr.DataError as error:
        options["skip"] = re.search(r'skip="(.*?)"', str(error))[1]
    table = parse_csv(text, columns=[1, 2], **options)
    assert [list(table[name]) for name in table] == [X, Y]


def test_wide_rows_below_the_table_are_ambiguous_unless_the_header_names_their_columns():
    rows = ROWS.replace("\n", ",,,\n") + "\n" + SERIES_IN_ROWS
    with assert_raises(plr.DataError, "lines 8 and 9", 'skip="8-9"'):
        parse_csv("x,y,,,\n" + rows, columns=["x", "y"])
    assert len(parse_csv("x,y,a,b,c\n" + rows, columns=["x", "y"])) == 7


def test_a_row_of_means_is_ambiguous_above_any_single_cells():
    with assert_raises(plr.DataError, 'skip="7-13"'):
        parse_csv(FIVE_CSV + "3,4.4\n" + "1.25,\n" * 6)


def test_wide_rows_are_data_or_a_header_with_the_suggested_option():
    text = SERIES_IN_ROWS + ROWS.replace("\n", ",,,\n")
    with assert_raises(plr.DataError, "lines 1 and 2", "header=1", 'keep="1-2"'):
        parse_csv(text)
    assert len(parse_csv(text, header=1)) == 6
    assert len(parse_csv(text, keep="1-2")) == 7


@pytest.mark.parametrize(
    ("cells", "terms"),
    [
        (["10:20", "10:22", "10:26", "10:29", "10:33"], ["'10:20'", "duration"]),
        (["1:02:03", "0:59:10", "1:02:03", "1:10:00", "0:45:07"], ["duration"]),
        (["1h 30m", "1h 35m", "2h 5m", "2h 10m", "3h 0m"], ["duration"]),
        (["4100", "4400", "10.8k", "12k", "9900"], ["line 4", "'10.8k'", "suffix"]),
        (["900", "$1.2M", "$3.4M", "$5M", "$6M"], ["'M'", "suffix"]),
        (["26.2 °C", "27.0 °C", "27.5 °C", "27.5 °C", "-3.1 °C"], ["'°C'", "suffix"]),
    ],
)
@pytest.mark.parametrize("arguments", [["--x", "v", "--y", "y"], ["--x", "y", "--y", "v"], []])
def test_a_duration_or_a_suffix_is_named_and_no_option_drops_its_row(cli, cells, terms, arguments):
    text = "v,y\n" + "".join(f"{cell},{y}\n" for cell, y in zip(cells, Y, strict=True))
    message = cli.get_error("fit", text, *arguments)
    assert contains_terms(message, "v", "plain numbers", *terms) and "--" not in message


def test_times_and_repeated_quantities_are_still_text():
    table = parse_csv("time,dose,y\n8:02,5 mg,1\n8:03,5 mg,3\n8:05,10 mg,6\n8:08,10 mg,8\n")
    assert list(table["time"]) == ["8:02", "8:03", "8:05", "8:08"]
    assert plr.fit(table["dose"], table["y"]).coefficients == {"dose[5 mg]": -5}


def test_an_error_about_too_few_rows_counts_those_that_were_dropped(cli):
    message = cli.get_error("fit", "x,y\n1,2\n2,\n3,NA\n")
    assert contains_terms(message, "too few", "2 rows", "missing value in y", "lines 3 and 4")
    assert contains_terms(
        cli.get_error("fit", "x,y\n1,2\n2,\n3,NA\n", "--skip", 2, "--x", 1, "--y", 2), "2 rows"
    )
