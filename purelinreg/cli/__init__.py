"""The command line: arguments become calls of the public API, and results become text or JSON.

main.py runs a command of commands.py or fit.py. Most commands start from a FitContext (context.py):
the file has been read, its columns selected and a model fitted.
"""
