"""An unlabeled sum is ambiguous wherever it stands, and a chance sum or a level is data."""

import io
import random
import re
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import FIVE_CSV, SHOPS_CSV, assert_raises, parse_csv

import purelinreg as plr


def get_skip_suggestions(text, **options):
    with pytest.raises(plr.DataError) as exception_info:
        parse_csv(text, **options)
    return re.findall(r'skip="(.*?)"', str(exception_info.value))


def format_rows(rows, header="x,y"):
    return "".join(f"{line}\n" for line in [header, *(",".join(map(str, row)) for row in rows)])


@pytest.mark.parametrize(
    ("text", "suggestions"),
    [
        (FIVE_CSV + "15,22\n0.33,\n", ["7"]),
        (FIVE_CSV + "15,22\n225,484\n", ["7-", "7"]),
        (FIVE_CSV + "15,22\n55,110\n225,484\n0.33,\n" + "1,1\n" * 4, ["7-", "7"]),
        (FIVE_CSV + "15,22\n3,4.4\n55,110\n225,484\n" + "1,7\n" * 4, ["7-", "7"]),
        (FIVE_CSV + "15,22\n6,8\n7,8\n8,11\n", ["7", "7-"]),
        (FIVE_CSV + "15,22\n" + "6,8\n7,9\n" * 20, ["7"]),
        (SHOPS_CSV + "Sum,15,22\nsquared,225,484\n", ["7-", "7"]),
        (SHOPS_CSV + "Grand total,15,22\n\nsquared,225,484\n", ["7-", "7"]),
    ],
)
def test_rows_below_a_total_may_be_calculations_or_data(text, suggestions):
    assert get_skip_suggestions(text) == suggestions
    assert list(parse_csv(text, skip="7-").lines) == [2, 3, 4, 5, 6]
    assert 7 in parse_csv(text, keep="7-").lines


@settings(max_examples=150)
@given(st.integers(0, 10**9), st.sampled_from([50, 60_000]), st.booleans(), st.booleans())
def test_one_suggestion_skips_every_subtotal(seed, batch_size, is_above, has_grand_total):
    draw, rows, data = random.Random(seed), [], []
    low = draw.choice([1, -500])
    for size in [draw.choice([4, 9, 200]), *draw.choices([1, 2, 3, 40], k=2), 5]:
        group = [(draw.randrange(100, 999), draw.randrange(low, 999)) for _ in range(size)]
        total = [tuple(map(sum, zip(*group, strict=True)))]
        rows += total + group if is_above else group + total
        data += group
    rows += [tuple(map(sum, zip(*data, strict=True)))] if has_grand_total else []
    text = format_rows(rows)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("purelinreg.reader.body.BATCH_CHARACTER_COUNT", batch_size)
        [skip] = get_skip_suggestions(text)
    table = parse_csv(text, skip=skip)
    assert list(zip(table["x"], table["y"], strict=True)) == data


def test_the_means_below_a_short_sum_confirm_it():
    text = "x,y\n1,2\n2,4\n3,9\n6,15\n"
    assert get_skip_suggestions(text + "2,5\n0.3,1\n")[0] == "5-"
    assert len(parse_csv(text + "2,6\n0.3,1\n")) == 6


@pytest.mark.parametrize(
    ("rows", "skip"),
    [
        ([(1.2, 2.3), (2.5, 3.1), (4.1, 5.7), (7.8, 11.1), (1.19, 0.58)], "5-"),
        ([(1, 2), (2, 3), (4, 5), (6, 8), (13, 18), (169, 324)], "6-"),
        ([(1, 2), (2, 3), (3, 4), (7, 9), (13, 18), (169, 324)], "6-"),
    ],
)
def test_a_sum_of_few_rows_is_ambiguous_above_a_calculation(rows, skip):
    assert get_skip_suggestions(format_rows(rows))[0] == skip


def test_a_verified_subtotal_may_have_data_below_it():
    assert len(parse_csv(SHOPS_CSV + "Subtotal,15,22\nf,6,8\ng,7,8\n")) == 7


def test_a_sum_far_into_a_file_is_found_in_chunks_too():
    draw = random.Random(1)
    rows = [(draw.randrange(-999, 1000), draw.randrange(1000)) for _ in range(20_000)]
    text = format_rows([*rows, map(sum, zip(*rows, strict=True)), *rows[:200]])
    with assert_raises(plr.DataError, 'skip="20002"'):
        next(plr.read_csv_chunks(io.StringIO(text)))


def test_subtotals_beside_a_rate_and_a_missing_value_are_found():
    rows = [(412, 3.1), (387, 2.2), ("NA", 2.0), (455, 2.9), (1254, 2.7)]
    rows += [(512, 1.5), (498, 1.9), (601, 1.2), (1611, 1.5), (7, 1.1)]
    assert get_skip_suggestions(format_rows(rows)) == ["6,10"]


@pytest.mark.parametrize(
    "rows",
    [
        pytest.param([(x, round(9.81 * x, 3)) for x in (0.1, 0.2, 0.3, 0.4, 0.5)], id="a line"),
        pytest.param([(x, 1.7 * x) for x in (5, 10, 15, 30, 60, 120, 240, 300)], id="doublings"),
        pytest.param([(x, 10 * x) for x in (21, 35, 56)] * 4 + [(7, 70)], id="a repeated design"),
        pytest.param([(11, 1), (16, 1)] * 4 + [(16, 8), (10, 8), (32, 2)], id="a count of ones"),
        pytest.param([(1.5, 2.5)] * 300, id="duplicates"),
        pytest.param([(18, 1.17648)] * 4 + [(32, 0.48333)], id="a constant mean"),
    ],
)
def test_a_sum_by_construction_or_by_likely_chance_is_data(rows):
    assert len(parse_csv(format_rows(rows))) == len(rows)


@pytest.mark.parametrize("level", ["N", "Max", "SE", "Average"])
@pytest.mark.parametrize("is_sorted", [True, False])
def test_a_level_that_is_named_like_a_statistic_is_data(level, is_sorted):
    for seed in range(20):
        draw = random.Random(seed)
        labels = ["Y"] * 14 + [level] * 15
        if not is_sorted:
            labels = [*draw.sample(labels, 29), "Y"]
        rows = [(label, draw.randrange(1, 12)) for label in labels]
        assert len(parse_csv(format_rows(rows, "member,x"))) == len(rows)


def test_no_pair_of_columns_in_public_data_is_ambiguous(data):
    for path in data.glob("*.csv"):
        table = plr.read_csv(path)
        for pair in combinations(table.columns, 2):
            assert len(plr.read_csv(path, columns=pair)) == len(table)
