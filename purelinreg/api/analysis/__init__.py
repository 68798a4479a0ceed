"""Inference about a fitted model: standard errors, tests, intervals and residuals."""
