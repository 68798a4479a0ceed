"""Sum the chunks of a file in separate processes, add the sums, and solve once.

Exact addition is associative, so the result is identical to a fit of the entire file.
This synthetic file is far too small for a speedup; it only demonstrates the method.
Run it with:  python -m examples.parallel_chunks
"""

from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import purelinreg as plr

CSV_PATH = Path(__file__).with_name("homes.csv")
FEATURES, TARGET = ["Area", "Age", "District"], "Price"


def compute_sums(chunk):
    return plr.Sums.of(chunk[FEATURES], chunk[TARGET])


def main():
    # `map` consumes its input eagerly. For a file that is larger than memory, set `buffersize`.
    with ProcessPoolExecutor(max_workers=2) as pool:
        chunk_sums = list(pool.map(compute_sums, plr.read_csv_chunks(CSV_PATH, rows=10)))
    model = plr.solve(sum(chunk_sums))
    print(f"{model.n} rows in {len(chunk_sums)} chunks: {model}")

    table = plr.read_csv(CSV_PATH)
    expected = plr.fit(table[FEATURES], table[TARGET])
    print("Identical to the fit of the entire file:", model == expected)


if __name__ == "__main__":
    main()
