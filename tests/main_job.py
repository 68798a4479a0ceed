"""The main job, for any Python to run: prints every result to the last bit."""

import contextlib
import io
import random

import purelinreg as plr
from purelinreg.cli.main import main

with contextlib.redirect_stdout(io.StringIO()) as output:
    status = main(
        ["fit", "examples/salaries.csv", "--test-size", "0.2", "--predict", "10", "--json"]
    )
print(status, output.getvalue())

draw = random.Random(1)
rows = [[draw.random(), 1e9 + draw.random()] for _ in range(3000)]
y = [int(1000 * draw.random()) for _ in rows]
x_train, x_test, y_train, y_test = plr.train_test_split(rows, y, random_state=42)
model = plr.fit(x_train, y_train, degree=2)
print(
    y_test,
    model.coefficients,
    model.intercept,
    model.r_squared,
    model.evaluate(x_test, y_test).rmse,
)
