"""The public functions and their results. Each validates, calls the mathematics, and rounds.

Each part imports only those above it. Start with fitting/model.py.

    lesson.py      the lesson's functions, for any container
    reading.py     files -> Tables
    progress.py    how far a long read or solve is
    fitting/       models, their sums and scores, and scikit-learn's estimator
    analysis/      standard errors, tests and intervals
    diagnostics/   checks of the assumptions, and advice
    plotting/      figures
    reporting/     the report, and the worked solution
"""
