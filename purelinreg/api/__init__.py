"""The public functions and their results. Each validates, calls the mathematics, and rounds.

Start with model.py. It leads to sums.py and solving.py, which every other file builds on.
"""
