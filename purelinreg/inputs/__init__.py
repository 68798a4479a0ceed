"""The boundary: arguments and formula text become a validated dataset, or raise a clear error.

containers.py   lists, mappings, arrays and data frames -> named columns
conversion.py   one container -> a typed column
table.py        the public Table;  preview.py shows one, and added_columns.py extends one
parser.py       formula text -> Formula;  notation.py is the reverse
dataset.py      the arguments of `fit` -> a formula, a dataset and its schema
schema.py       what a model remembers of its columns
matching.py     new rows -> columns that match a schema
splitting.py    the sizes and the seed of a split, and the rows of any container
missing.py      advice for a missing value
validation.py   options, levels and limits
"""
