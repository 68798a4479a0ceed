"""The whole salary job with `csv` and the lesson's files alone, on Python 3.11 or later.

Usage: python3 examples/standalone_lesson.py [FILE]
FILE has a header, and its last two columns are the years of experience and the salary.
"""

import csv
import sys
from fractions import Fraction
from pathlib import Path

# In a clone, the files are in purelinreg/. Copies next to this script are found first.
EXAMPLES = Path(__file__).resolve().parent
sys.path.insert(1, str(EXAMPLES.parent / "purelinreg"))

from formulas import deviation_formula, sum_formula
from metrics import mean_absolute_error, mean_squared_error, r2_score, root_mean_squared_error
from split import train_test_split

path = sys.argv[1] if len(sys.argv) > 1 else EXAMPLES / "salaries.csv"
with open(path, newline="", encoding="utf-8") as file:
    header, *rows = [row for row in csv.reader(file) if row]  # the first row, and all the others
years = [Fraction(row[-2]) for row in rows]
salaries = [Fraction(row[-1]) for row in rows]

x_train, x_test, y_train, y_test = train_test_split(years, salaries, test_size=0.2, random_state=42)

line = sum_formula(x_train, y_train)
print(f"Salary = {float(line.slope):.2f} * Years + {float(line.intercept):.2f}")
print("The two formulas agree:", line == deviation_formula(x_train, y_train))

predictions = [line.predict(x) for x in x_test]
print(f"Tested on {len(x_test)} rows:")
print(f"  MAE {float(mean_absolute_error(y_test, predictions)):.2f}")
print(f"  MSE {float(mean_squared_error(y_test, predictions)):.2f}")
print(f"  RMSE {root_mean_squared_error(y_test, predictions):.2f}")
print(f"  R² {float(r2_score(y_test, predictions)):.4f}")

print(f"At 10 years, the predicted salary is {float(line.predict(10)):.2f}")
