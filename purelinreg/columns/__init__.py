"""Columns of exact values, which every other package calculates with.

exact.py        RationalColumn, and the rounding of a final result
typed.py        columns of numbers, dates, Booleans and categories, with names and missing values
selection.py    indices and masks
comparison.py   comparisons, row by row
coercion.py     a container of any library -> RationalColumn
dates.py        a date <-> days since 1970-01-01
names.py        find a column by the name that a user typed
"""
