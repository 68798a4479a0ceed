"""Convert between dates and the numbers that a model uses: days since the epoch, 1970-01-01."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from fractions import Fraction

EPOCH, UTC_EPOCH = datetime(1970, 1, 1), datetime(1970, 1, 1, tzinfo=UTC)
MICROSECONDS_PER_DAY = 86_400_000_000
ATTOSECONDS_PER_MICROSECOND = 10**12


def to_microseconds(timestamps: Iterable[datetime]) -> list[int]:
    """Return microseconds since the epoch. A naive time is not converted from the local zone."""
    deltas = [timestamp - (UTC_EPOCH if timestamp.tzinfo else EPOCH) for timestamp in timestamps]
    return [(d.days * 86_400 + d.seconds) * 1_000_000 + d.microseconds for d in deltas]


def to_days(timestamp: date, attoseconds: int = 0) -> Fraction:
    """Return the days from the epoch to `attoseconds` after `timestamp`.

    >>> to_days(date(1970, 1, 3)), to_days(datetime(1970, 1, 1, 6))
    (Fraction(2, 1), Fraction(1, 4))
    """
    if not isinstance(timestamp, datetime):
        timestamp = datetime(timestamp.year, timestamp.month, timestamp.day)
    [microseconds] = to_microseconds([timestamp])
    return Fraction(
        microseconds * ATTOSECONDS_PER_MICROSECOND + attoseconds,
        MICROSECONDS_PER_DAY * ATTOSECONDS_PER_MICROSECOND,
    )


def parse_attoseconds(text: str) -> int:
    """Return the part of a written time beyond the six decimals that a datetime can hold."""
    match = re.search(r":\d\d[.,]\d{6}(\d{1,12})", text)
    return int(match[1].ljust(12, "0")) if match else 0


def to_datetime(days: Fraction) -> datetime:
    return EPOCH + timedelta(microseconds=round(days * MICROSECONDS_PER_DAY))


def format_date(days: Fraction) -> str:
    """Return the date in ISO format, with the time of day unless it is midnight."""
    if not is_in_calendar(days):
        return f"{float(days):.6g} days after 1970-01-01"
    return to_datetime(days).isoformat(" ").removesuffix(" 00:00:00")


def is_in_calendar(days: Fraction) -> bool:
    """Return whether `days` denotes a time in the years 1 to 9999, which a datetime can hold."""
    return to_days(datetime.min) <= days <= to_days(datetime.max)
