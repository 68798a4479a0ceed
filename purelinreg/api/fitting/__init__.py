"""Fit, score and save a model. Start with model.py, which leads to sums.py and solving.py."""
