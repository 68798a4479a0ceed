"""Base classes of the public results: immutable records that compare by value and can print."""

# Most results are never printed, so the renderers load on first use.
__lazy_modules__ = [f"{__package__}.document"]

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, dataclass_transform

from .document import Block, render_html, render_text


@dataclass_transform(frozen_default=True)
class Record:
    """Every subclass is a frozen dataclass, in which NaN equals NaN and every field is hashable."""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, eq=False, repr=False)(cls)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and _build_key(other) == _build_key(self)

    def __hash__(self) -> int:
        return hash(_build_key(self))

    def __repr__(self) -> str:
        arguments = ", ".join(f"{name}={value!r}" for name, value in get_fields(self).items())
        return f"{type(self).__name__}({arguments})"


class Result(Record):
    """A record that prints as text and displays as HTML. A subclass defines `_get_blocks`."""

    def _get_blocks(self) -> list[Block]:
        raise NotImplementedError

    def __str__(self) -> str:
        return render_text(self._get_blocks())

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return render_html(self._get_blocks())


def get_fields(record: Record) -> dict[str, Any]:
    """Return the fields of `record` by name. Unlike `dataclasses.asdict`, this does not recurse."""
    return {field.name: getattr(record, field.name) for field in fields(record)}  # type: ignore[arg-type]


def get_blocks(result: Result) -> list[Block]:
    """Return the blocks that `result` prints, for inclusion in a larger document."""
    return result._get_blocks()


def _build_key(value: object) -> object:
    """Return a hashable equivalent of `value`, with None in place of NaN."""
    match value:
        case Record():
            return _build_key(get_fields(value))
        case dict():
            return frozenset((key, _build_key(item)) for key, item in value.items())
        case Sequence() if not isinstance(value, str):
            return tuple(map(_build_key, value))
    return None if value != value else value
