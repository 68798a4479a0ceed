"""Explain a model in words: the HTML report, and the worked solution."""
