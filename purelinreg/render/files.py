"""Write a file atomically: it appears complete, or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

from ..errors import RegressionError

type Path = str | os.PathLike[str]

# One entry for each format that we write, and one for all the formats that we do not.
SUFFIX_GROUPS = [
    ".csv .tsv", ".svg", ".html .htm", ".json",
    ".png .jpg .jpeg .gif .webp .bmp .tif .tiff .eps .pdf .svgz .xls .xlsx .ods .doc .docx .pptx "
    ".md .tex .xml .py .ipynb .pkl .pickle .joblib .parquet .gz .zip",
]  # fmt: skip


def write_text(path: Path, text: str, suffix: str) -> None:
    """Write `text`, which is in the format that `suffix` denotes, or raise RegressionError."""
    validate_path(path)
    if has_conflicting_suffix(path, suffix):
        raise RegressionError(f"Cannot write {os.fspath(path)}: the name must end in {suffix}.")
    with open_atomically(path) as file:
        file.write(text)


def validate_path(path: object) -> None:
    """Raise RegressionError unless `path` can name a file."""
    name = os.fspath(path) if isinstance(path, os.PathLike) else path
    if not isinstance(name, str) or "\0" in name:
        raise RegressionError(f"path must be a file name, as a str or a Path; got {path!r:.60}.")


def has_conflicting_suffix(path: Path, suffix: str) -> bool:
    actual = os.path.splitext(path)[1].lower()
    return any(actual in group and suffix not in group for group in map(str.split, SUFFIX_GROUPS))


@contextmanager
def open_atomically(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Yield a file to write to. Raise RegressionError if the operating system reports an error."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            # A pipe or a device, such as /dev/stdout, must be written to and not replaced.
            with open(path, "w", encoding=encoding, newline="") as file:
                yield file
        else:
            with _open_replacement(os.path.realpath(path), encoding) as file:  # keeps a symlink
                yield file
    except BrokenPipeError:
        raise  # the consumer closed the pipe, which the command line reports by its exit status
    except OSError as error:
        raise RegressionError(
            f"Cannot write {os.fspath(path)}: {error.strerror}. "
            "The directory must exist, be writable and have free space."
        ) from None


@contextmanager
def _open_replacement(path: str, encoding: str) -> Iterator[TextIO]:
    """Yield a temporary file in the same directory, which replaces `path` once it is complete."""
    # On Windows, `tempfile` retries for hours in a directory that is not writable.
    temporary_path = os.path.join(os.path.dirname(path), f".tmp-{os.urandom(8).hex()}")
    exists = os.path.exists(path)
    mode = os.stat(path).st_mode & 0o777 if exists else 0o666  # a private file stays private
    # Replacing a file needs no permission to write to it, and the superuser needs none at all.
    if exists and not (mode & 0o222 and os.access(path, os.W_OK)):
        raise RegressionError(f"Cannot write {path}: it is read-only. Choose another name.")
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
    descriptor = os.open(temporary_path, flags, mode)
    try:
        with open(descriptor, "w", encoding=encoding, newline="") as file:
            yield file
        if exists:
            os.chmod(temporary_path, mode)
        os.replace(temporary_path, path)
    finally:
        with suppress(FileNotFoundError):
            os.remove(temporary_path)
