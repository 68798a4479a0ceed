"""Check a model's assumptions (diagnosis.py), judge them (findings.py), and suggest remedies."""
